// C: stb's image codecs (Debian: libstb-dev), tight loops around small helpers.
// Usage: image_codec ROUNDS
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>

enum {
    SIDE = 192,
    CHANNELS = 3,
    IMAGE_SIZE = SIDE * SIDE * CHANNELS,
};

static unsigned char pixels[IMAGE_SIZE], encoded[2 * IMAGE_SIZE];
static int encoded_size;

static void paint(unsigned round) {
    unsigned noise = round;
    for (unsigned i = 0; i < IMAGE_SIZE; i++) {
        unsigned x = i / CHANNELS % SIDE;
        unsigned y = i / CHANNELS / SIDE;
        noise = noise * 1664525 + 1013904223;
        pixels[i] = (unsigned char)(x * y / (32 + i % CHANNELS * 16) + (noise >> 29));
    }
}

static void append(void *context, void *data, int size) {
    (void)context;
    memcpy(encoded + encoded_size, data, (size_t)size);
    encoded_size += size;
}

static long decode(void) {
    int width = 0;
    int height = 0;
    unsigned char *image = stbi_load_from_memory(encoded, encoded_size, &width, &height, NULL, 3);
    if (!image)
        abort();
    long digest = encoded_size + image[IMAGE_SIZE / 2];
    stbi_image_free(image);
    encoded_size = 0;
    return digest;
}

int main(int argc, char **argv) {
    if (argc != 2)
        return 2;
    long total = 0;
    for (long round = strtol(argv[1], NULL, 10); round > 0; round--) {
        paint((unsigned)round);
        stbi_write_png_to_func(append, NULL, SIDE, SIDE, CHANNELS, pixels, 0);
        total += decode();
        stbi_write_jpg_to_func(append, NULL, SIDE, SIDE, CHANNELS, pixels, 90);
        total += decode();
    }
    printf("%ld\n", total);
}
