! Contained procedures reach their host's variables through the static chain, and tail-call on.
module totals
  implicit none
  integer :: total = 0
contains
  subroutine add(amount)
    integer, value :: amount
    total = total + amount
  end subroutine

  subroutine host(seed)
    integer, intent(in) :: seed
    integer :: own
    own = seed
    call outer()
    call add(-own)
  contains
    subroutine outer()
      own = own + 1
      call inner()
    end subroutine

    subroutine inner()
      own = own + 1
      call add(own + 1)
    end subroutine
  end subroutine
end module

program driver
  use totals
  implicit none
  integer :: i
  do i = 1, 100000
    call host(i)
  end do
  if (total /= 100000) error stop
end program
