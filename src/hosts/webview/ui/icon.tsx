import type { ButtonHTMLAttributes, VNode } from "preact";

/** `name` is a codicon's. */
export function Icon({ name, spin }: { name: string; spin?: boolean }): VNode {
  return <span class={`codicon codicon-${name}${spin ? " spin" : ""}`} aria-hidden="true" />;
}

type IconButtonProps = { icon: string; label: string } & ButtonHTMLAttributes;

export function IconButton({ icon, label, ...rest }: IconButtonProps): VNode {
  return (
    <button type="button" class="icon-button" title={label} aria-label={label} {...rest}>
      <Icon name={icon} />
    </button>
  );
}
