! Fortran names: in a module, contained, and external.
module physics
  implicit none
  integer, volatile :: sink = 0
contains
  subroutine Flux()
    sink = sink + 1
  end subroutine

  subroutine solve()
    call Flux()
    call inner()
  contains
    subroutine inner()
      call dgemm()
    end subroutine
  end subroutine
end module

subroutine dgemm()
  use physics, only: sink
  sink = sink + 1
end subroutine

program driver
  use physics
  call solve()
end program
