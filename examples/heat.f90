! Heat spreading through a plate. Only the time steps are traced, not the set-up.
!
!   profrt-cc gfortran -O2 heat.f90 -o heat
!   ./heat && profrt-dump
module material
  implicit none
  private
  public :: wp, conductivity

  integer, parameter :: wp = kind(1.0d0)
contains
  ! Tiny, and called for every cell of every step.
  pure real(wp) function conductivity(temperature)
    real(wp), intent(in) :: temperature
    conductivity = 0.2_wp / (1 + 0.002_wp * temperature)
  end function
end module

module plate
  use material
  implicit none
  private
  public :: build_plate, update_conductivity, diffuse, radiate, apply_boundaries, mean_temperature

  integer, parameter :: n = 200
  real(wp) :: t(0:n + 1, 0:n + 1), next(n, n), k(0:n + 1, 0:n + 1)
contains
  subroutine build_plate()
    integer :: i, j
    do j = 0, n + 1
      do i = 0, n + 1
        t(i, j) = 20 + 500 * exp(-((i - n / 2)**2 + (j - n / 4)**2) / 400.0_wp)
      end do
    end do
  end subroutine

  subroutine update_conductivity()
    integer :: i, j
    do j = 0, n + 1
      do i = 0, n + 1
        k(i, j) = conductivity(t(i, j))
      end do
    end do
  end subroutine

  subroutine diffuse()
    integer :: i, j
    do j = 1, n
      do i = 1, n
        next(i, j) = t(i, j) + ((k(i - 1, j) + k(i, j)) * (t(i - 1, j) - t(i, j)) &
                              + (k(i + 1, j) + k(i, j)) * (t(i + 1, j) - t(i, j)) &
                              + (k(i, j - 1) + k(i, j)) * (t(i, j - 1) - t(i, j)) &
                              + (k(i, j + 1) + k(i, j)) * (t(i, j + 1) - t(i, j))) / 2
      end do
    end do
    t(1:n, 1:n) = next
  end subroutine

  ! The power function makes this the costliest routine.
  subroutine radiate()
    t = t - 1.0e-12_wp * ((t + 273)**3.9_wp - 293**3.9_wp)
  end subroutine

  subroutine apply_boundaries()
    t(0, :) = t(1, :)
    t(n + 1, :) = t(n, :)
    t(:, 0) = 20
    t(:, n + 1) = 20
  end subroutine

  real(wp) function mean_temperature()
    mean_temperature = sum(t(1:n, 1:n)) / n**2
  end function
end module

module solver
  use plate
  implicit none
  private
  public :: advance
contains
  subroutine advance(step)
    integer, intent(in) :: step
    ! The conductivity changes slowly.
    if (mod(step, 4) == 1) call update_conductivity()
    call diffuse()
    call radiate()
    call apply_boundaries()
  end subroutine
end module

program heat
  use profctl
  use plate, only: build_plate, mean_temperature
  use solver
  implicit none
  integer, parameter :: steps = 1200
  integer :: step

  call prof_pause()
  call build_plate()
  call prof_resume()

  call prof_region_begin('time steps')
  do step = 1, steps
    call advance(step)
    if (mod(step, 10) == 0) call prof_counter('mean temperature', mean_temperature())
    if (step == steps / 2) call prof_mark('half way')
  end do
  call prof_region_end()

  print '(a, i0, a, f0.3)', 'mean temperature after ', steps, ' steps: ', mean_temperature()
end program
