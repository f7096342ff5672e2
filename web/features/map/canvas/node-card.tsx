import { Anchor, Check, Ellipsis, PencilLine, Sparkles } from 'lucide-react';
import type { ComponentProps, CSSProperties, ReactNode } from 'react';
import type { MapNode } from '../../../../contracts/operations/structure/map.ts';
import { capitalised, counted } from '../../../ui/format.tsx';
import { packageKindOf } from '../../../ui/links.tsx';
import { NodeIcon } from '../../../ui/node-icon.tsx';
import { LensText } from '../../lens/lens-text.tsx';
import { useLens } from '../../lens/lenses.ts';
import type { Box } from '../layout/model.ts';
import { linesLabel, nameOf, typeOf } from '../words.ts';
import styles from './canvas.module.css';

interface NodeCardProps extends ComponentProps<'button'> {
  node: MapNode;
  box: Box;
  /** From 0 to 1, against the largest and the hottest part. */
  share: number;
  heat?: number;
  /** Its id stands in for its name. */
  isRaw: boolean;
  isRoomy: boolean;
  /** The name of what holds the parts. */
  scope?: string;
  /** Defined while nodes can be picked. */
  isPicked?: boolean;
  light?: string;
}

const ORIGINS = {
  declared: { icon: Anchor, text: 'Declared in code' },
  person: { icon: PencilLine, text: 'Saved by a person' },
  agent: { icon: PencilLine, text: 'Saved by an agent' },
  model: { icon: Sparkles, text: 'By a model' },
};

export function NodeCard({
  node,
  box,
  share,
  heat,
  isRaw,
  isRoomy,
  scope,
  isPicked,
  light,
  ...rest
}: NodeCardProps): ReactNode {
  const { id, name, level, place, impact } = node;
  const source = [node.source, node.name_source].find((each) => each && each !== 'derived') as
    keyof typeof ORIGINS | undefined;
  const origin = source && ORIGINS[source];
  const isPart = place === 'inside' && level !== 'more';
  const style = { left: box.x, top: box.y, width: box.width, height: box.height, '--share': share, '--heat': heat };
  return (
    <button
      type="button"
      className={styles.card}
      style={style as CSSProperties}
      title={[name, origin?.text, node.path !== '.' && node.path].filter(Boolean).join('\n')}
      data-node={id}
      data-level={level}
      data-place={place}
      data-source={source}
      data-distance={impact?.distance}
      data-hot={heat ? '' : undefined}
      data-lit={light === undefined ? undefined : ''}
      {...rest}
    >
      <span className={styles.heading}>
        {isPicked !== undefined && <span className={styles.tick}>{isPicked && <Check size={11} />}</span>}
        {origin ? (
          <origin.icon size={13} className={styles.origin} role="img" aria-hidden={false} aria-label={origin.text} />
        ) : level === 'more' ? (
          <Ellipsis size={13} className="muted" />
        ) : (
          (!isPart || node.type) && <NodeIcon type={typeOf(node)} size={13} />
        )}
        <span className={styles.name} data-raw={(isRaw && level !== 'more') || undefined}>
          {breakable(isRaw && level !== 'more' ? id : isPart ? withoutScope(node, scope) : nameOf(node))}
        </span>
      </span>
      {isRoomy && isPart && <About node={node} />}
      <span className={styles.detail}>{detailOf(node)}</span>
      {isPart && <span className={styles.size} />}
      {light !== undefined && <span className={styles.light}>{light}</span>}
    </button>
  );
}

/** A description comes first with a lens, since names read alike through any, and where the parts are only files. */
function About({ node: { level, holds = [], description } }: { node: MapNode }): ReactNode {
  const { lens } = useLens();
  if (description && (lens || level === 'feature' || holds.length === 0)) {
    return (
      <span className={styles.about}>
        <LensText text={description.text} isModels={description.source === 'model'} />
      </span>
    );
  }
  return (
    holds.length > 0 && (
      <span className={styles.holds}>
        {holds.map((name, at) => (
          <span key={at}>{name}</span>
        ))}
      </span>
    )
  );
}

function detailOf({ id, level, place, path, files, lines, churn, impact }: MapNode): string {
  if (impact) return `${impact.reached} reached · ${impact.distance === 1 ? 'direct' : `${impact.distance} steps`}`;
  if (churn) return counted(churn.changes, 'change');
  if (level === 'package') return packageKindOf(id);
  if (place === 'inside') return files > 1 ? `${counted(files, 'file')} · ${linesLabel(lines)}` : linesLabel(lines);
  if (level === 'more') return 'Other neighbours';
  if (level === 'function') return path.split('/').at(-1)!;
  return level === 'module' ? path.split('/').slice(-3, -1).join('/') || 'File' : capitalised(level);
}

/** In the frame of Models, "Models fields" is just "Fields". A name that somebody chose stays whole. */
function withoutScope({ name, name_source, type }: MapNode, scope: string | undefined): string {
  const rest = scope && name.toLowerCase().startsWith(scope.toLowerCase()) ? name.slice(scope.length) : '';
  if (name_source === 'derived' && /^:? ./.test(rest)) return capitalised(rest.replace(/^:? /, ''));
  return type && rest.startsWith('.') ? rest.slice(1) : name;
}

/** A name from code breaks between its words. */
function breakable(name: string): ReactNode[] {
  return name
    .split(/(?<=[a-z\d][._/:]+)(?![._/:]|\w{1,3}$)|(?<=[a-z]{3})(?=[A-Z])/)
    .flatMap((part, at) => (at > 0 ? [<wbr key={at} />, part] : part));
}
