/** Chooses other random cases in the tests that draw some. */
export const SEED = Number(process.env.AIRFRAME_TEST_SEED ?? 1);

/** Multiplies the number of those cases, for a longer hunt. */
export const SCALE = Number(process.env.AIRFRAME_TEST_SCALE ?? 1);
