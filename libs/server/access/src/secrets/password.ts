import { randomBytes, scrypt, timingSafeEqual } from 'node:crypto';
import pLimit from 'p-limit';

/** One of OWASP's equivalent scrypt settings, at 32 MiB a hash. */
const cost = { N: 2 ** 15, r: 8, p: 3 };

// Node has four worker threads, which compression and DNS need too.
const inTurn = pLimit(2);

export async function hashPassword(password: string): Promise<string> {
  const salt = randomBytes(16).toString('base64url');
  const hash = await derive(password, salt, cost);
  return ['scrypt', cost.N, cost.r, cost.p, salt, hash.toString('base64url')].join('$');
}

/** Takes as long without a stored hash, so that the time does not tell which names exist. */
export async function verifyPassword(password: string, stored: string | null): Promise<boolean> {
  if (stored === null) return derive(password, '', cost).then(() => false);
  const [, N, r, p, salt = '', hash = ''] = stored.split('$');
  const derived = await derive(password, salt, { N: Number(N), r: Number(r), p: Number(p) });
  return timingSafeEqual(derived, Buffer.from(hash, 'base64url'));
}

function derive(password: string, salt: string, options: typeof cost): Promise<Buffer> {
  return inTurn(
    () =>
      new Promise<Buffer>((resolve, reject) => {
        scrypt(password.normalize('NFKC'), salt, 32, { ...options, maxmem: 2 ** 27 }, (error, key) =>
          error ? reject(error) : resolve(key),
        );
      }),
  );
}
