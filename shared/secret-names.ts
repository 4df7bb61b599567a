/** Stands for a secret that was typed. */
export const MASK = '••••';

/** Whether a field's or a parameter's name says that its value is a secret. */
export const soundsSecret = (name: string): boolean =>
  /pass(word|code|phrase|wd)|\b(pass|pwd|pin|otp|cv[vc])\b|secret|token|(api|access|private)[ _-]?key|card ?number|密码|口令|密钥|令牌|验证码|卡号/i.test(
    name,
  );
