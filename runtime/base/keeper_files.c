/* Whole files, read with the keeper's descriptors. */
#include "keeper.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

struct file_request {
    const char *path;
    char *data;
    size_t capacity;
};

static long read_file(void *argument) {
    struct file_request *request = argument;
    long descriptor = SYSTEM(openat, AT_FDCWD, request->path, O_RDONLY | O_NOCTTY);
    if (descriptor < 0)
        return descriptor;
    size_t size = 0;
    long got = 0;
    while ((got = SYSTEM(read, descriptor, request->data + size, request->capacity - 1 - size)) > 0)
        size += (size_t)got;
    request->data[size] = '\0';
    SYSTEM(close, descriptor);
    return got < 0 ? got : (long)size;
}

static long map_file(void *argument) {
    struct file_request *request = argument;
    long descriptor = SYSTEM(openat, AT_FDCWD, request->path, O_RDONLY | O_NOCTTY | O_NONBLOCK);
    if (descriptor < 0)
        return descriptor;
    static struct stat status;
    long result = SYSTEM(fstat, descriptor, &status);
    if (result == 0)
        result = SYSTEM(mmap, nullptr, status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    SYSTEM(close, descriptor);
    request->data = (char *)result;
    return result < 0 ? result : status.st_size;
}

long keeper_read_file(const char *path, char *buffer, size_t capacity) {
    return keeper_call(read_file, &(struct file_request){path, buffer, capacity});
}

long keeper_map_file(const char *path, const uint8_t **data) {
    struct file_request request = {.path = path};
    long size = keeper_call(map_file, &request);
    *data = (const uint8_t *)request.data;
    return size;
}
