/** English, German, French, Spanish, Italian, Portuguese, Dutch, Swedish, Danish, Polish, Russian and Ukrainian. */
const NAMES = [
  'january januar jänner janvier enero gennaio janeiro januari styczeń stycznia январь января січень січня',
  'february februar février fevrier febrero febbraio fevereiro februari luty lutego февраль февраля лютий лютого',
  'march märz maerz mrz mars marzo março maart mrt marts marzec marca март марта березень березня',
  'april avril abril aprile kwiecień kwietnia апрель апреля квітень квітня',
  'may mai mayo maggio maio mei maj maja май мая травень травня',
  'june juni juin junio giugno junho czerwiec czerwca июнь июня червень червня',
  'july juli juillet julio luglio julho lipiec lipca июль июля липень липня',
  'august août aout agosto augustus augusti sierpień sierpnia август августа серпень серпня',
  'september septembre septiembre settembre setembro wrzesień września сентябрь сентября вересень вересня',
  'october oktober octobre octubre ottobre outubro październik października октябрь октября жовтень жовтня',
  'november novembre noviembre novembro listopad listopada ноябрь ноября листопад листопада',
  'december dezember décembre decembre diciembre dicembre dezembro grudzień grudnia декабрь декабря грудень грудня',
];

const MONTHS = new Map(
  NAMES.flatMap((names, i) =>
    names.split(' ').flatMap((name) => [3, 4, 5, name.length].map((length) => [name.slice(0, length), i + 1] as const)),
  ),
);
// In French it begins both June and July.
MONTHS.delete('jui');

/** A regex source for a word that may name a month. */
export const MONTH_WORD = String.raw`[A-Za-zÀ-žЀ-џ]{3,12}\.?`;

/** The month from 1 to 12 that a name or its abbreviation stands for. */
export function monthOf(word: string): number | undefined {
  return MONTHS.get(word.toLowerCase().replace('.', ''));
}
