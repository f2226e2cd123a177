// Kernels of the kinds that people write, for the oracle's tests. They need no device library.

#define LOCAL_X __builtin_amdgcn_workitem_id_x()
#define LOCAL_Y __builtin_amdgcn_workitem_id_y()
#define GROUP_X __builtin_amdgcn_workgroup_id_x()
#define GROUP_Y __builtin_amdgcn_workgroup_id_y()
#define GLOBAL_X (GROUP_X * __builtin_amdgcn_workgroup_size_x() + LOCAL_X)

static void wait_for_group(void) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

kernel void tiled_product(global float *c, global const float *a, global const float *b, int n) {
  local float left[8][8], right[8][8];
  const int row = GROUP_Y * 8 + LOCAL_Y, column = GROUP_X * 8 + LOCAL_X;
  float sum = 0;
  for (int step = 0; step < n; step += 8) {
    left[LOCAL_Y][LOCAL_X] = a[row * n + step + LOCAL_X];
    right[LOCAL_Y][LOCAL_X] = b[(step + LOCAL_Y) * n + column];
    wait_for_group();
    for (int k = 0; k < 8; ++k)
      sum += left[LOCAL_Y][k] * right[k][LOCAL_X];
    wait_for_group();
  }
  c[row * n + column] = sum;
}

// Nothing here is exact, so only the sources of the results can be compared.
kernel void normalise(global float *out, global const float *in, global const float *scale, int n) {
  local float squares[64];
  const float x = GLOBAL_X < n ? in[GLOBAL_X] / 3.0f : 0;
  squares[LOCAL_X] = x * x;
  for (int reach = 32; reach > 0; reach /= 2) {
    wait_for_group();
    if (LOCAL_X < reach)
      squares[LOCAL_X] += squares[LOCAL_X + reach];
  }
  wait_for_group();
  if (GLOBAL_X < n)
    out[GLOBAL_X] = x * scale[LOCAL_X] / __builtin_sqrtf(squares[0]);
}

kernel void sparse_product(global double *y, global const int *row_start, global const int *column,
                           global const double *value, global const double *x, int rows) {
  if (GLOBAL_X >= rows)
    return;
  double sum = 0;
  for (int at = row_start[GLOBAL_X]; at < row_start[GLOBAL_X + 1]; ++at)
    sum += value[at] * x[column[at]];
  y[GLOBAL_X] = sum;
}

typedef struct {
  global const unsigned short *pixels;
  long pitch;
  unsigned width, height;
} Image;

// The division becomes float instructions, and feeds an address.
kernel void transpose(global unsigned short *out, Image image) {
  const unsigned x = GLOBAL_X % image.width, y = GLOBAL_X / image.width;
  if (y < image.height)
    out[x * image.height + y] = image.pixels[y * image.pitch + x];
}

kernel void histogram(global unsigned *bins, global const unsigned char *data, int n) {
  local unsigned counts[64];
  counts[LOCAL_X] = 0;
  wait_for_group();
  for (int at = LOCAL_X; at < n; at += 64)
    __atomic_fetch_add(&counts[data[at] % 64], 1, __ATOMIC_RELAXED);
  wait_for_group();
  __atomic_fetch_add(&bins[LOCAL_X], counts[LOCAL_X], __ATOMIC_RELAXED);
}

__attribute__((noinline)) static void insert(int *sorted, int count, int value) {
  for (; count > 0 && sorted[count - 1] > value; --count)
    sorted[count] = sorted[count - 1];
  sorted[count] = value;
}

kernel void median(global int *out, global const int *in, int stride) {
  int window[5];
  for (int tap = 0; tap < 5; ++tap)
    insert(window, tap, in[GLOBAL_X + (tap - 2L) * stride]);
  out[GLOBAL_X] = window[2];
}
