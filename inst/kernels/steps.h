// The linear algebra on each person's P, as a list of steps that
// src/likelihood/elimination.cpp writes for the model's pattern of zeros.
//
// A step is four numbers: the scratch rows `target`, `start` and `unit`, and
// its first product. It sets target = (start - the sum of its products) * unit,
// or the inverse root of that difference if its unit is PIVOT. Its products end
// where the next step's begin. No step needs another of the same level.

INLINE void take_step(Tile* t, int step) {
  const int at = STEP_SIZE * step;
  const int target = LIST(step, at);
  const int unit = LIST(step, at + 2);
  const int end = 2 * LIST(step, at + STEP_SIZE + 3);
  real sum = ANY_ROW(LIST(step, at + 1));
  for (int i = 2 * LIST(step, at + 3); i < end; i += 2) {
    sum = sum - ANY_ROW(LIST(product, i)) * ANY_ROW(LIST(product, i + 1));
  }
  if (unit == PIVOT) {
    ANY_ROW(target) = 1.0 / root(sum);
  } else {
    ANY_ROW(target) = sum * ANY_ROW(unit);
  }
}

STAGE void run_routine(Tile* t, Routine routine) {
  FOR(int level = routine.first_level; level < routine.end_level; ++level) {
    const int first = LIST(level_start, level);
    const int count = LIST(level_start, level + 1) - first;
    EACH(i, count) take_step(t, first + i);
    SYNC();
  }
}
