! An OpenMP region and a contained procedure begin in a long pause, and the resume comes inside them.
module stepping
  use profctl
  use iso_c_binding
  implicit none
  integer, volatile :: cells
  interface
    subroutine usleep(microseconds) bind(c)
      import
      integer(c_int), value :: microseconds
    end subroutine
  end interface
contains
  subroutine cell()
    cells = 1
  end subroutine

  subroutine solve(step)
    integer, intent(in) :: step
    integer, volatile :: own
    own = step
    call prof_region_begin('phase')
    call sweep()
    call prof_region_end()
    own = 0
  contains
    subroutine sweep()
      !$omp barrier
      !$omp single
      call usleep(20000)
      if (own == 3) call prof_resume()
      !$omp end single
      call cell()
      own = 1
    end subroutine
  end subroutine
end module

program driver
  use stepping
  implicit none
  integer :: step

  call prof_pause()
  do step = 1, 3
    !$omp parallel num_threads(3)
    call solve(step)
    cells = 2
    !$omp end parallel
  end do
end program
