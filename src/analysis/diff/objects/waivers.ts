import { WAIVERS_ANNOTATION } from '../../../core/model/conventions.js';
import { listOf, parseJson, type Json } from '../../../core/model/json.js';
import type { Manifest } from '../../../core/model/objects.js';
import type { Judgement } from './change.js';
import { textAt, without } from './lists.js';

function waiversOn(object: Manifest | undefined): readonly Json[] {
  return listOf(parseJson(textAt(object, 'metadata', 'annotations', WAIVERS_ANNOTATION) || '[]'));
}

/** Names each waiver that an XRD or a Composition gains. It does not block, because a waiver carries its own reason. */
export function newWaivers(before: Manifest | undefined, after: Manifest): Judgement[] {
  return without(waiversOn(after), waiversOn(before)).map((waiver) => {
    const place = ['resource', 'field'].map((part) => textAt(waiver, part)).filter(Boolean);
    const text = textAt(waiver, 'message');
    const finding = [textAt(waiver, 'code'), place.length > 0 && `at ${place.join(' › ')}`, text && `("${text}")`];
    const message = `verify no longer fails on ${finding.filter(Boolean).join(' ')}. The reason: ${textAt(waiver, 'reason')}`;
    return { grade: 'waived', message };
  });
}
