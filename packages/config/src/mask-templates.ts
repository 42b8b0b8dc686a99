import { type Alert, templatesOf } from '@logbuddy/engine';
import { maskTemplate } from '@logbuddy/notify';

/** Takes the placeholders of secret fields out of an alert's summary, labels and annotations. */
export function maskTemplates(alert: Alert, exemptKeys: string[] | undefined): void {
  for (const [[key, name], template] of templatesOf(alert)) {
    const masked = maskTemplate(template, exemptKeys);
    if (name === undefined) alert.summary = masked;
    else alert[key as 'labels' | 'annotations']![name] = masked;
  }
}
