! The whole API through the module. Trailing blanks are no part of a name.
program driver
  use profctl
  implicit none
  character(20) :: phase = 'phase'

  call prof_thread_name('the thread')
  if (prof_filter('frobnicate x') == 0) error stop
  if (prof_filter('exclude DROPPED') /= 0) error stop
  call prof_region_begin(phase)
  call kept()
  call dropped()
  call prof_region_end()
  call prof_pause()
  call hidden()
  call prof_resume()
  call prof_thread_pause()
  call hidden()
  call prof_thread_resume()
  call prof_mark('the mark')
  call prof_counter('the counter', 1234.5d0)
  call prof_flush()
  call kept()
  call prof_detach()
  call hidden()
end program

subroutine kept()
end subroutine

subroutine hidden()
end subroutine

subroutine dropped()
end subroutine
