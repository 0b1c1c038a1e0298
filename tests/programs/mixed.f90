! The Fortran part of mixed.cpp.
subroutine in_fortran() bind(c)
  interface
    subroutine in_c() bind(c)
    end subroutine
  end interface
  call in_c()
end subroutine
