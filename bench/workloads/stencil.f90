! Fortran: an array code. A red-black solver for Poisson's equation, a row for each call.
! Usage: stencil ROUNDS
module poisson
  implicit none
  private
  public :: dp, sweep, residual
  integer, parameter :: dp = kind(1.0d0)
contains
  subroutine relax_row(n, first, row, below, above, source)
    integer, intent(in) :: n, first
    real(dp), intent(inout) :: row(n)
    real(dp), intent(in) :: below(n), above(n), source(n)
    integer :: i
    do i = first, n - 1, 2
      row(i) = (row(i - 1) + row(i + 1) + below(i) + above(i) - source(i)) / 4
    end do
  end subroutine

  subroutine sweep(n, field, source, colour)
    integer, intent(in) :: n, colour
    real(dp), intent(inout) :: field(n, n)
    real(dp), intent(in) :: source(n, n)
    integer :: j
    do j = 2, n - 1
      call relax_row(n, 2 + mod(j + colour, 2), field(:, j), field(:, j - 1), field(:, j + 1), &
                     source(:, j))
    end do
  end subroutine

  real(dp) function residual(n, field, source)
    integer, intent(in) :: n
    real(dp), intent(in) :: field(n, n), source(n, n)
    residual = maxval(abs(field(:n - 2, 2:n - 1) + field(3:, 2:n - 1) + field(2:n - 1, :n - 2) &
                          + field(2:n - 1, 3:) - 4 * field(2:n - 1, 2:n - 1) &
                          - source(2:n - 1, 2:n - 1)))
  end function
end module

program stencil
  use poisson
  implicit none
  integer, parameter :: n = 200
  real(dp), allocatable :: field(:, :), source(:, :)
  real(dp) :: error
  character(32) :: argument
  integer :: rounds, round

  call get_command_argument(1, argument)
  read (argument, *) rounds
  allocate (field(n, n), source=1.0_dp)
  allocate (source(n, n), source=1.0e-4_dp)
  error = 0
  do round = 1, rounds
    call sweep(n, field, source, 0)
    call sweep(n, field, source, 1)
    if (mod(round, 10) == 0) error = error + residual(n, field, source)
  end do
  print '(es14.6)', error
end program
