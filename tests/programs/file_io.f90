! Plain Fortran I/O with no threads. A static libgfortran takes its locks once pthreads are linked.
program driver
  implicit none
  integer :: unit, number

  open (newunit=unit, status='scratch', asynchronous='yes')
  write (unit, *, asynchronous='yes') 42
  wait (unit)
  rewind (unit)
  read (unit, *) number
  close (unit)
  print '(i0)', number
end program
