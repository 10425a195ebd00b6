// Counter-based random numbers: a value is a hash of its key and its number, so
// it depends on no order of work. The hash is SplitMix64's.

INLINE word random_bits(word key, word counter) {
  word x = key + (counter + 1UL) * 0x9e3779b97f4a7c15UL;
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9UL;
  x = (x ^ (x >> 27)) * 0x94d049bb133111ebUL;
  return x ^ (x >> 31);
}

// A number strictly between 0 and 1, for which 1 - u is exact too.
INLINE real to_uniform(word bits) {
  return as_real((bits >> 12) + 0x3ff0000000000000UL) - 0.9999999999999999;
}
