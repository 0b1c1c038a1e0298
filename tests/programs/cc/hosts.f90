! Contained procedures of one name in several hosts.
module physics
  implicit none
contains
  subroutine solve(total)
    integer, intent(inout) :: total
    call inner()
    call inner()
  contains
    subroutine inner()
      total = total + 1
    end subroutine
  end subroutine
end module

subroutine outside(total)
  implicit none
  integer, intent(inout) :: total
  call inner()
contains
  subroutine inner()
    total = total + 10
  end subroutine
end subroutine

program hosts
  use physics
  use profctl
  implicit none
  integer :: total
  total = 0
  call solve(total)
  call outside(total)
  call report()
  call prof_flush()
contains
  subroutine report()
    print '(i0)', total
  end subroutine
end program
