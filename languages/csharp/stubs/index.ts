// Only what carries a type from one place to another is spelled out, so a type here may leave out any member. All are
// written as interfaces, whose members need neither modifiers nor bodies. They are in scope whatever a file uses.
import { STUB_NAMESPACE } from '../names.ts';
import { COLLECTIONS } from './collections.ts';
import { HOSTING } from './hosting.ts';
import { SYSTEM } from './system.ts';

export const GLOBAL_STUB = 'dotnet.cs';

export const STUBS = { [GLOBAL_STUB]: `namespace ${STUB_NAMESPACE};\n${SYSTEM}${COLLECTIONS}${HOSTING}` };
