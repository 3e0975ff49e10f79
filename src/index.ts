// Every name here is a promise to users: it keeps working in every later release.
export * from './authoring/index.js';
