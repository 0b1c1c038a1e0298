! ERROR STOP from a nested call, which also prints a backtrace.
! build: -fno-inline
! status: 3
! calls: step=1000 fail=1
! path: main;MAIN__;step;fail
module stepping
  implicit none
contains
  subroutine fail()
    error stop 3
  end subroutine

  subroutine step(number)
    integer, intent(in) :: number
    if (number == 1000) call fail()
  end subroutine
end module

program driver
  use stepping
  implicit none
  integer :: i
  do i = 1, 2000
    call step(i)
  end do
end program
