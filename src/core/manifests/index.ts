export {
  compositionsOf,
  duplicateKeys,
  connectionKeysOf,
  distFromDocuments,
  distFromTexts,
  productName,
  readDist,
  variantName,
} from './dist.js';
export type { Dist } from './dist.js';
export { distDocuments } from './dist-documents.js';
export { asUnrelated, DistIndex } from './dist-index.js';
export { isManifest, parseDocuments, type Document, type Located } from './documents.js';
export { isHidden, isManifestPath, listFiles, readBytes, readDocuments, readFiles, type Enters } from './files.js';
export { isPartial, unappliedPatches } from './kustomize.js';
export { LIMITS } from './limits.js';
export { printYaml } from './print.js';
export { refuseInterrupted, statIfAny, undoInterrupted } from './staging.js';
export { decodeText } from './text.js';
export { writeFolder, type FolderChanges } from './write.js';
