export { casesOf, type Case, type CaseSet, type Coverage } from './cases.js';
export { sampleRequest, sampleValue } from './requests.js';
