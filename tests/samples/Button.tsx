import { memo } from "react";
import { Icon } from "./Icon";

type Props = { label: string };

/** The primary action. */
export const Button = memo(({ label }: Props) => {
  const theme = useTheme();
  return (
    <button className={theme}>
      <Icon name={label} />
    </button>
  );
});
