import { expect, it } from 'vitest';
import { wiringOf } from '../../../src/project/init/wiring.js';

const style = { group: 'acme.example', clouds: ['aws'], isCopy: () => false, isModule: true, hasSettings: true };
const statements = (products: string[], changes = {}) => wiringOf(products, { ...style, ...changes }, '.').statements;

it('passes the Network to the products that can name one, if it is chosen with them', () => {
  expect(statements(['bucket', 'cache', 'network'])).toEqual([
    'const network = new Network(platform, settings);',
    'new Bucket(platform, settings);',
    'new Cache(platform, { ...settings, network });',
  ]);
  expect(statements(['database', 'network'], { hasSettings: false })[1]).toBe(
    "new Database(platform, { group: 'acme.example', clouds: ['aws'], network });",
  );
  expect(statements(['database'])).toEqual(['new Database(platform, settings);']);
  expect(statements(['network'])).toEqual(['new Network(platform, settings);']);
});
