! profrt: control of the function tracer from Fortran. Link with -lprofrt.
!
! The calls mean what they do in profrt.h. Strings are ordinary ones: trailing blanks are dropped,
! and no terminator is needed. The module holds interfaces only, so with another compiler it is
! enough to compile this file for its profctl.mod; there is no object to link.
module profctl
  use, intrinsic :: iso_c_binding, only: c_double, c_float, c_int, c_int32_t, c_int64_t
  implicit none
  private

  public :: prof_pause, prof_resume, prof_thread_pause, prof_thread_resume, prof_detach
  public :: prof_filter, prof_region_begin, prof_region_end, prof_mark, prof_counter
  public :: prof_thread_name, prof_flush

  interface
    subroutine prof_pause() bind(c, name='prof_pause')
    end subroutine

    subroutine prof_resume() bind(c, name='prof_resume')
    end subroutine

    subroutine prof_thread_pause() bind(c, name='prof_thread_pause')
    end subroutine

    subroutine prof_thread_resume() bind(c, name='prof_thread_resume')
    end subroutine

    subroutine prof_detach() bind(c, name='prof_detach')
    end subroutine

    subroutine prof_region_end() bind(c, name='prof_region_end')
    end subroutine

    subroutine prof_flush() bind(c, name='prof_flush')
    end subroutine
  end interface

  ! With bind(c), a string's length travels in a descriptor whose layout is each compiler's own, so
  ! these are plain external procedures. Their names differ from the C functions', which they would
  ! otherwise reach under -fno-underscoring.

  ! Returns 0, or else the rules were refused and the old filter stays.
  interface prof_filter
    function prof_fortran_filter(rules) result(status)
      import :: c_int
      character(len=*), intent(in) :: rules
      integer(c_int) :: status
    end function
  end interface

  interface prof_region_begin
    subroutine prof_fortran_region_begin(name)
      character(len=*), intent(in) :: name
    end subroutine
  end interface

  interface prof_mark
    subroutine prof_fortran_mark(name)
      character(len=*), intent(in) :: name
    end subroutine
  end interface

  interface prof_thread_name
    subroutine prof_fortran_thread_name(name)
      character(len=*), intent(in) :: name
    end subroutine
  end interface

  interface prof_counter
    subroutine prof_fortran_counter_int32(name, value)
      import :: c_int32_t
      character(len=*), intent(in) :: name
      integer(c_int32_t), intent(in) :: value
    end subroutine

    subroutine prof_fortran_counter_int64(name, value)
      import :: c_int64_t
      character(len=*), intent(in) :: name
      integer(c_int64_t), intent(in) :: value
    end subroutine

    subroutine prof_fortran_counter_float(name, value)
      import :: c_float
      character(len=*), intent(in) :: name
      real(c_float), intent(in) :: value
    end subroutine

    subroutine prof_fortran_counter_double(name, value)
      import :: c_double
      character(len=*), intent(in) :: name
      real(c_double), intent(in) :: value
    end subroutine
  end interface
end module
