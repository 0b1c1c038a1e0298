/* The C part of mixed.cpp. */
void in_cpp(void);

static inline void inlined(void) {
    in_cpp();
}

void in_c(void) {
    inlined();
}
