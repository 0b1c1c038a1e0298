C     FIXED FORM, WITH NO MODULE: NEWTON'S METHOD FOR KEPLER'S EQUATION.
C
C       gfortran -O2 -finstrument-functions newton.f -lprofrt -o newton
C       ./newton && profrt-dump tree
      PROGRAM NEWTON
      IMPLICIT NONE
      DOUBLE PRECISION ANOMLY, TOTAL
      INTEGER I, J
C     RESID IS TOO SMALL TO MATTER, SO ITS TIME GOES TO ITS CALLER.
      CALL PROF_FILTER('exclude RESID')
      TOTAL = 0
      DO 20 I = 1, 9
         CALL PROF_REGION_BEGIN('orbit')
         DO 10 J = 1, 1000
            TOTAL = TOTAL + ANOMLY(J * 0.003D0, I * 0.1D0)
   10    CONTINUE
         CALL PROF_REGION_END
C        WITHOUT THE MODULE, THE VALUE MUST BE DOUBLE PRECISION.
         CALL PROF_COUNTER('total', TOTAL)
   20 CONTINUE
      CALL PROF_MARK('solved')
      CALL PROF_PAUSE
      WRITE (*, '(A, F8.5)') 'mean eccentric anomaly:', TOTAL / 9000
      END

      DOUBLE PRECISION FUNCTION ANOMLY(AMEAN, ECC)
      IMPLICIT NONE
      DOUBLE PRECISION AMEAN, ECC, RESID, X
      INTEGER K
      X = 3
      DO 10 K = 1, 12
         X = X - RESID(X, AMEAN, ECC) / (1 - ECC * COS(X))
   10 CONTINUE
      ANOMLY = X
      END

      DOUBLE PRECISION FUNCTION RESID(X, AMEAN, ECC)
      IMPLICIT NONE
      DOUBLE PRECISION X, AMEAN, ECC
      RESID = X - ECC * SIN(X) - AMEAN
      END
