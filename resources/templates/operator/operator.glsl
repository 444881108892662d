// An operator of your own, for the device: the product of 4 x 4 matrices of integers that wrap.
// operator.lua says the same for the CPU. Change both.

// Up to 256 bytes of uint, int and float, also as vectors, matrices and arrays.
struct Element {
  uint m[16];  // Row by row.
};

Element identity() {
  Element unit;
  [[unroll]] for (int i = 0; i < 16; ++i) unit.m[i] = uint(i % 5 == 0);
  return unit;
}

// `left` is the earlier element. It must be associative, and need not commute.
Element combine(Element left, Element right) {
  Element product;
  [[unroll]] for (int i = 0; i < 16; ++i) {
    uint sum = 0;
    [[unroll]] for (int k = 0; k < 4; ++k) sum += left.m[i / 4 * 4 + k] * right.m[4 * k + i % 4];
    product.m[i] = sum;
  }
  return product;
}
