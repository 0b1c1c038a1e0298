! Pauses and resumes 10 frames deep, with a call in each window.
! Usage: pause_cycle ROUNDS
program pause_cycle
  use profctl
  implicit none
  character(32) :: argument
  integer :: rounds
  integer, volatile :: sink = 0

  call get_command_argument(1, argument)
  read (argument, *) rounds
  call descend(3)
contains
  subroutine step()
    sink = sink + 1
  end subroutine

  recursive subroutine descend(depth)
    integer, intent(in) :: depth
    integer :: round
    if (depth < 10) then
      call descend(depth + 1)
      return
    end if
    do round = 1, rounds
      call prof_pause()
      call step()
      call prof_resume()
      call step()
    end do
  end subroutine
end program
