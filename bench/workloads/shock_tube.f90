! Fortran: a finite-volume stencil with small pure procedures for each cell.
! Usage: shock_tube ROUNDS
module euler
  implicit none
  private
  public :: dp, advance
  integer, parameter :: dp = kind(1.0d0)
  real(dp), parameter :: adiabatic = 1.4_dp
contains
  pure real(dp) function pressure(cell)
    real(dp), intent(in) :: cell(3)
    pressure = (adiabatic - 1) * (cell(3) - cell(2)**2 / (2 * cell(1)))
  end function

  pure real(dp) function wave_speed(cell)
    real(dp), intent(in) :: cell(3)
    wave_speed = abs(cell(2) / cell(1)) + sqrt(adiabatic * pressure(cell) / cell(1))
  end function

  pure function flux(cell)
    real(dp), intent(in) :: cell(3)
    real(dp) :: flux(3), velocity, force
    velocity = cell(2) / cell(1)
    force = pressure(cell)
    flux = [cell(2), cell(2) * velocity + force, (cell(3) + force) * velocity]
  end function

  pure subroutine face_flux(left, right, face)
    real(dp), intent(in) :: left(3), right(3)
    real(dp), intent(out) :: face(3)
    real(dp) :: speed
    speed = max(wave_speed(left), wave_speed(right))
    face = (flux(left) + flux(right) - speed * (right - left)) / 2
  end subroutine

  subroutine advance(cells, state)
    integer, intent(in) :: cells
    real(dp), intent(inout) :: state(3, cells)
    real(dp) :: faces(3, cells)
    integer :: i
    do i = 1, cells
      call face_flux(state(:, i), state(:, mod(i, cells) + 1), faces(:, i))
    end do
    state = state - 0.2_dp * (faces - cshift(faces, -1, 2))
  end subroutine
end module

program shock_tube
  use euler
  implicit none
  integer, parameter :: cells = 2000
  real(dp) :: state(3, cells)
  character(32) :: argument
  integer :: rounds, round

  call get_command_argument(1, argument)
  read (argument, *) rounds
  state = spread([0.125_dp, 0.0_dp, 0.25_dp], 2, cells)
  state(:, :cells / 2) = spread([1.0_dp, 0.0_dp, 2.5_dp], 2, cells / 2)
  do round = 1, rounds
    call advance(cells, state)
  end do
  print '(f12.6)', state(1, cells / 2)
end program
