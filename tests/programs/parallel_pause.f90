! Four OpenMP threads do I/O, and one of them pauses and resumes all at every time step.
module stepping
  use profctl
  implicit none
contains
  subroutine cell(text)
    character(*), intent(out) :: text
    write (text, '(i4)') 42
  end subroutine

  subroutine hidden()
  end subroutine

  subroutine time_step()
    character(8) :: text
    call cell(text)
    !$omp barrier
    !$omp single
    call prof_pause()
    !$omp end single
    call hidden()
    !$omp barrier
    !$omp single
    call prof_resume()
    !$omp end single
    call cell(text)
  end subroutine
end module

program driver
  use stepping
  implicit none
  integer :: step, unit

  open (newunit=unit, file='steps.txt')
  do step = 1, 50
    !$omp parallel num_threads(4)
    call time_step()
    !$omp end parallel
    write (unit, *) step
  end do
  close (unit)
  print '(a)', 'done'
end program
