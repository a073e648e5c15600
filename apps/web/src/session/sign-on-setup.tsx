import { Button, Stack, TextInput } from '@mantine/core';
import { becomeFirstAdmin } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import { useState, type ReactNode } from 'react';
import { useAction } from '../api/use-action';
import { useSession } from '../api/use-session';
import { ErrorNotice } from '../kit/notice';
import { address, links } from '../navigation/links';
import { enter } from './enter';
import { PublicFrame } from './public-frame';

/** The token waits in this tab while the browser is at the provider, so that it is in no address that is sent. */
const waitingToken = 'taintdeck-setup-token';

/** The first admin where passwords are switched off. */
export function SignOnSetup({ linkToken }: { readonly linkToken: string }): ReactNode {
  const t = useTranslations('session');
  const { actor, singleSignOn } = useSession();
  const known = linkToken || (sessionStorage.getItem(waitingToken) ?? '');
  const [typed, setTyped] = useState<string | null>(null);
  const token = typed ?? known;
  const action = useAction(becomeFirstAdmin, {
    inlineError: true,
    onSuccess: () => {
      sessionStorage.removeItem(waitingToken);
      enter();
    },
  });

  if (actor === null) {
    return (
      <PublicFrame title={t('setupTitle')} description={t('setupBySignOn')}>
        <Button
          component="a"
          size="sm"
          href={address(singleSignOn ?? '', { next: links.setup() })}
          onClick={() => sessionStorage.setItem(waitingToken, token)}
        >
          {t('singleSignOn')}
        </Button>
      </PublicFrame>
    );
  }
  return (
    <PublicFrame title={t('setupTitle')} description={t('setupSignedIn', { name: actor.name })}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          action.mutate({ body: { token } });
        }}
      >
        <Stack>
          {(known === '' || typed !== null || action.isError) && (
            <TextInput
              label={t('token')}
              description={t('tokenHint')}
              autoComplete="off"
              required
              withAsterisk={false}
              value={token}
              onChange={({ currentTarget }) => setTyped(currentTarget.value)}
            />
          )}
          <ErrorNotice error={action.error} />
          <Button type="submit" size="sm" loading={action.isPending || action.isSuccess}>
            {t('becomeAdmin')}
          </Button>
        </Stack>
      </form>
    </PublicFrame>
  );
}
