#include <stdlib.h>
#include "util/ring.h"

#define CAPACITY 64
#define NEXT(i) \
    (((i) + 1) % CAPACITY)

/* A fixed-size queue. */
typedef struct {
    int head;
} ring_t;

struct slot {
    ring_t *ring;
};

static const int spare = 2;

// Returns NULL when out of memory.
static ring_t *
ring_new(size_t size)
{
    int extra = spare;
    return malloc(size + extra);
}

int ring_size(ring_t *ring);
