import { useEngine } from '../../compile/support.js';
import { goTemplateEngine } from '../support/template-engine.js';

useEngine(await goTemplateEngine());

// The compiler's own suites, with every template run by Go.
await import('../../compile/expressions.test.js');
await import('../../compile/waiting.test.js');
await import('../../compile/identity.test.js');
await import('../../compile/environment.test.js');
await import('../../compile/output.test.js');
await import('../../compile/legacy.test.js');
await import('../../compile/random-trees.test.js');
await import('../../providers/opentofu.test.js');
await import('../../providers/remote.test.js');
