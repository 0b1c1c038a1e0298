lib_LTLIBRARIES = libwork.la
libwork_la_SOURCES = library.c
bin_PROGRAMS = app
app_SOURCES = app.c
app_LDADD = libwork.la
