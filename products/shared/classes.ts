// Every product uses the same words for its classes, so that one class limit and one protection rule serve them all.
import { classes } from 'cdk8s-airframe';
import type { z } from 'zod';

export type Size = 'small' | 'medium' | 'large';
export type Availability = 'development' | 'standard' | 'production';

type Classes<Name extends string> = z.ZodEnum<{ [Each in Name]: Each }>;

export function sizes({ small, medium, large }: Record<Size, string>): Classes<Size> {
  return classes({ small, medium, large });
}

/** Says what each class is made of. What becomes of it with its request is the same for every product. */
export function availabilities(meanings: Record<Availability, string>): Classes<Availability> {
  return classes({
    development: `${meanings.development} Deleted with the request.`,
    standard: `${meanings.standard} Deleted with the request.`,
    production: `${meanings.production} Protected, and kept when the request goes.`,
  });
}

export const CLASS_COLUMNS = [
  { name: 'SIZE', jsonPath: '.spec.size' },
  { name: 'AVAILABILITY', jsonPath: '.spec.availability' },
];

export const IN_PRODUCTION = { availability: ['production'] } as const;
