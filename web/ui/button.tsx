'use client';

import { Check, Copy, LoaderCircle, type LucideIcon } from 'lucide-react';
import { type ComponentProps, type ReactNode, useState } from 'react';
import styles from './button.module.css';
import { toastFailure } from './toast.tsx';
import { Tooltip } from './tooltip.tsx';

interface ButtonProps extends ComponentProps<'button'> {
  variant?: 'primary' | 'secondary' | 'ghost' | 'danger';
  size?: 'small' | 'medium';
  icon?: LucideIcon;
  /** Shows a spinner, and takes no second click. */
  isBusy?: boolean;
}

export function Button({
  variant = 'secondary',
  size = 'medium',
  icon: Icon,
  isBusy,
  disabled,
  className = '',
  children,
  ...rest
}: ButtonProps): ReactNode {
  return (
    <button
      type="button"
      {...rest}
      className={`${styles.button} ${className}`}
      data-variant={variant}
      data-size={size}
      disabled={disabled || isBusy}
    >
      {isBusy ? <Spinner /> : Icon && <Icon size={14} />}
      {children}
    </button>
  );
}

export function IconButton({
  label,
  className = '',
  ...rest
}: ButtonProps & { icon: LucideIcon; label: string }): ReactNode {
  return (
    <Tooltip text={label}>
      <Button variant="ghost" aria-label={label} className={`${styles.square} ${className}`} {...rest} />
    </Tooltip>
  );
}

export function CopyButton({ text, label = 'Copy' }: { text: string; label?: string }): ReactNode {
  const [isCopied, setCopied] = useState(false);
  const copy = async (): Promise<void> => {
    if (!isSecureContext) throw new Error('The browser allows copying only over https. Select the text instead.');
    await navigator.clipboard.writeText(text);
    setCopied(true);
    setTimeout(() => setCopied(false), 1500);
  };
  return (
    <IconButton
      size="small"
      icon={isCopied ? Check : Copy}
      label={isCopied ? 'Copied' : label}
      onClick={() => copy().catch(toastFailure)}
    />
  );
}

export function Spinner(): ReactNode {
  return <LoaderCircle size={14} className={styles.spinner} />;
}
