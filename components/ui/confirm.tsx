import { type ReactNode, useState } from "react";
import { Button } from "./button";
import { Dialog } from "./dialog";

interface ConfirmProps {
  verb: string;
  subject: string;
  consequence: string;
  onConfirm(): void;
}

/** A button for something that cannot be undone. It asks first. */
export function Confirm({ verb, subject, consequence, onConfirm }: ConfirmProps): ReactNode {
  const [asking, setAsking] = useState(false);
  return (
    <>
      <Button variant="quiet" aria-label={`${verb} ${subject}`} onClick={() => setAsking(true)}>
        {verb}
      </Button>
      {asking && (
        <Dialog title={`${verb} ${subject}?`} onClose={() => setAsking(false)}>
          <p>{consequence}</p>
          <Button
            variant="alarm"
            onClick={() => {
              setAsking(false);
              onConfirm();
            }}
          >
            {verb}
          </Button>
        </Dialog>
      )}
    </>
  );
}
