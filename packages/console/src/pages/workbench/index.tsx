import type { PageProps } from '../../page.ts';
import { Empty, Heading, Loaded } from '../../parts/basics.tsx';
import { Segments, Select } from '../../parts/forms.tsx';
import { go } from '../../route.tsx';
import { Draft } from './draft.tsx';
import { Explain } from './explain.tsx';

const TOOLS = { explain: 'Explain a line', draft: 'Try a draft' };

export function Workbench({ route, status }: PageProps) {
  const tool = route.tool === 'draft' ? 'draft' : 'explain';
  return (
    <>
      <Heading title="Workbench" hint="Nothing that you try here is sent, counted or saved.">
        <Segments label="Tool" value={tool} options={TOOLS} onChange={(value) => go({ ...route, tool: value })} />
      </Heading>
      <Loaded live={status}>
        {({ sources }) => {
          const names = sources.map(({ name }) => name);
          const source = route.source ?? names[0];
          if (!source)
            return (
              <div class="card">
                <Empty title="No sources yet">A line is read in the format of a source, so add one first.</Empty>
              </div>
            );
          const picker = (
            <Select
              label="Source"
              value={source}
              values={names}
              onChange={(value) => go({ ...route, source: value })}
            />
          );
          return tool === 'draft' ? (
            <Draft key={source} source={source} rule={route.rule} query={route.query} picker={picker} />
          ) : (
            <Explain key={source} source={source} picker={picker} />
          );
        }}
      </Loaded>
    </>
  );
}
