/** Unquoted words on which YAML readers disagree. */
export const WORDS =
  `y Y n yes No NO on Off oN true TRUE tRUE ~ null Null nil 0 -0 +1 012 -012 089 0o17 0O17 0x1f 0X1F -0x1f 0b11 0b2 1_000 1_ _1 0_7
1e3 1E+3 1_e3 1.10 1. .5 -.5 +.5 ._5 .5_0 . .e3 1e 1e400 1:30 190:20:30 2031-04-05 2031-04-05T12:00:00Z 1.2.3 0x 0xg + = 1,000 0xffffffffffffffffff`.split(
    /\s+/,
  );
