// Czech. Translated by a language model, and not checked by a native speaker. To correct a message,
// edit it here and run `node --test server/tests/page/languages.test.js`. See docs/developing.md.
//
// A player's name cannot be declined, and neither a player nor the reader has a known gender, which the past
// tense would show. So a name is the subject of a verb in the present tense, or stands beside a colon.

// @ts-nocheck The test compares each message with the English one, which has the types.

import { bidiIsolate, formatNumber, plural } from "../board/format.js";

/** Counts a noun, given its forms after 1, 2 and 5. */
const counted = (count, one, few, other) => plural(count, { one, few, other });

// These read the same in the nominative and the accusative.
const stones = (count) => counted(count, "# kámen", "# kameny", "# kamenů");
const moves = (count) => counted(count, "# tah", "# tahy", "# tahů");
const teams = (count) => counted(count, "# tým", "# týmy", "# týmů");

const players = (count) => counted(count, "# hráč", "# hráči", "# hráčů");
const playersAccusative = (count) => counted(count, "# hráče", "# hráče", "# hráčů");

// protocol/js/board/messages.js

export const BOARD = {
  label: "Deska",
  help: "Šipky vybírají pole, se Shiftem po deseti, a Enter zahraje tah. L přejde na poslední tah, M na váš. Plus a minus mění přiblížení.",
  last: "Poslední tah",
  mine: "Můj tah",
  zoomIn: "Přiblížit",
  zoomOut: "Oddálit",
  banned: "pro černého zakázáno",
  cell: (cell, content) => `${cell}: ${content}`,
  empty: "volné",
  place: (row, col) => `řádek ${row}, sloupec ${col}`,
  colours: { black: "černý", white: "bílý" },
  choose: { black: "Za černého", white: "Za bílého" },
  connecting: "Připojování…",
  reconnecting: "Spojení vypadlo. Obnovuje se…",
  stalled: "Server neodpovídá…",
  confirm: (cell) => `Dalším stiskem zahrajete ${cell}`,
  confirmAdding: (cell) => `Dalším stiskem přidáte ${cell} a volbu necháte soupeři`,
  sending: (cell) => `Odesílá se ${cell}…`,
  notSent: (cell) => `Váš tah ${cell} se neodeslal.`,
  maybeNotSent: (cell) => `Váš tah ${cell} se možná neodeslal.`,
  tooLong: (length, needed) => `${length} v řadě nevyhrává. Je potřeba přesně ${needed}.`,
};

export const BOARD_ERRORS = {
  byCode: {
    no_such_room: "Partie s tímto kódem neexistuje.",
    room_full: "Všechna místa jsou obsazená.",
    bad_token: "Toto místo už není vaše.",
    not_a_player: "Tuto partii jen sledujete.",
    not_started: "Partie začne, až tu budou všichni.",
    stale: "Partie se právě změnila. Podívejte se znovu.",
    game_over: "Partie skončila.",
    not_your_turn: "Ještě nejste na tahu.",
    out_of_bounds: "To je mimo desku.",
    occupied: "Toto pole je obsazené.",
    not_allowed: "To teď nejde.",
    limit: "Server narazil na jeden ze svých limitů.",
    rate_limited: "To bylo moc rychlé. Zkuste to za chvíli.",
    unavailable: "Server teď nemůže nic uložit. Zkuste to za chvíli.",
    unauthorized: "Hrát tu mohou jen lidé přihlášení na webu tohoto serveru.",
    forbidden: "Sem černý hrát nesmí.",
    disconnected: "Spojení vypadlo. Zkuste to, až se obnoví.",
    not_live: "To byla dřívější pozice.",
    bad_server: "Server desky musí mít adresu http nebo https.",
    1008: "Na tento server máte zakázaný přístup.",
    4001: "Toto místo je teď otevřené na jiné kartě nebo v jiném zařízení.",
    4002: "Místnost této partie je zavřená.",
    bad_rules: "Taková pravidla server nepřijímá.",
    bad_bot: "Atribut bot musí být easy, medium nebo hard.",
  },
  byCause: {
    too_long: "Text je moc dlouhý.",
    blank: "V textu není nic k zobrazení.",
    control_character: "Text obsahuje znak, který nelze zobrazit.",
    half_character: "Text obsahuje znak, který nelze zobrazit.",
    column_full: "Tento sloupec je plný.",
    match_only: "Místa v této partii obsazuje Rychlá hra.",
    seat_out: "Tento hráč už je ze hry.",
    origin: "Server nepovoluje hru z tohoto webu.",
    history_full: "Místnost dosáhla svého limitu. Chcete-li hrát dál, založte novou partii.",
    server_full: "Server je teď plný. Zkuste to později.",
    game_too_large: "Tato partie je teď pro server moc velká.",
    room_unreadable: "Server teď nemůže partii otevřít. Zkuste to za chvíli.",
    hosted: "Tato místnost je na jednu partii a hráče v ní nelze měnit.",
    banned: "Na tento server máte zakázaný přístup.",
    expired: "Vaše přihlášení vypršelo.",
    erased: "Tento profil byl smazán.",
    address_full: "Z vaší sítě je otevřeno příliš mnoho partií. Zkuste to později.",
    store_full: "Server teď nemá místo na novou partii. Zkuste to později.",
    must_choose: "Nejdřív si vyberte barvu.",
    no_choice: "Barva se teď nevybírá.",
    rated: "Hodnocená partie je jen pro hráče s profilem a každý smí mít jedno místo.",
    too_many_names: "Máte za sebou už sto různých jmen. Vyberte si jedno z nich.",
    overtaken: "Toto místo se právě otevřelo jinde.",
    game_not_over: "To musí počkat na konec partie.",
    no_game: "Teď se žádná partie nehraje.",
    seat_empty: "Toto místo už je volné.",
    seat_online: "Tento hráč je zpět.",
    in_grace: "Tento hráč má ještě čas na návrat.",
    no_offer: "Tato nabídka už neplatí.",
    already_consented: "Váš souhlas už platí.",
    undo_off: "V této partii nelze vracet tahy.",
    no_mark: "Nemáte žádný tah k vrácení.",
    result_final: "Tento výsledek nelze vzít zpět.",
    seats_changed: "Hráči se změnili, takže výsledek platí.",
    opening_stays: "Kameny ze zahájení nelze vrátit.",
    too_many_offers: "Nabídek je moc. S další chvíli počkejte.",
    too_many_rooms: "Nových partií je moc. S další chvíli počkejte.",
    illegal_start:
      "Tato výchozí pozice končí partii, nebo obsahuje tah, který pravidla nedovolují.",
  },
  byBan: {
    overline: "Sem černý hrát nesmí: měl by šest a více v řadě (přesah).",
    double_four: "Sem černý hrát nesmí: vznikly by dvě čtyřky naráz (faul 4×4).",
    double_three: "Sem černý hrát nesmí: vznikly by dvě otevřené trojky naráz (faul 3×3).",
  },
  badSignIn: "Server vaše přihlášení nepřijímá.",
  unknown: "Server to odmítl.",
};

export const NAMES = {
  player: (label) => `Hráč ${label}`,
  bots: { easy: "Slabý bot", medium: "Střední bot", hard: "Silný bot" },
  erased: "Smazaný hráč",
};

export const SWAP2 = {
  mine: {
    first: (name) =>
      `Položte tři kameny: černý, bílý, černý. Vyrovnaně, barvu si pak vybírá ${name}.`,
    second: (name) => `Teď bílý kámen a po něm černý. Vyrovnaně, barvu si pak vybírá ${name}.`,
    third: (name) => `Teď třetí kámen, černý. Vyrovnaně, barvu si pak vybírá ${name}.`,
    chooseOrAdd: (name) =>
      `Vyberte si barvu, na tahu je bílý. Nebo přidejte dva kameny a vybírá ${name}.`,
    fifth: (name) => `Přidejte ještě černý kámen. Pak si ${name} vybere barvu.`,
    choose: (name) => `${name} přidává dva kameny, barvu tedy vybíráte vy. Na tahu je bílý.`,
  },
  theirs: {
    place: (name) => `${name} pokládá tři kameny: černý, bílý, černý. Pak si vyberete barvu.`,
    chooseOrAdd: (name) => `${name} si vybere barvu, nebo přidá dva kameny a vybíráte vy.`,
    fifth: (name) => `${name} přidává ještě černý kámen. Pak si vyberete barvu.`,
    choose: (name) => `${name} si teď vybírá barvu. Na tahu bude bílý.`,
  },
  watched: {
    place: (name, other) =>
      `${name} pokládá tři kameny: černý, bílý, černý. Pak si ${other} vybere barvu.`,
    chooseOrAdd: (name, other) =>
      `${name} si vybere barvu, nebo přidá dva kameny a vybírá ${other}.`,
    fifth: (name, other) => `${name} přidává ještě černý kámen. Pak si ${other} vybere barvu.`,
  },
};

export const GAME_STATUS = {
  withDetail: (heading, detail) => `${heading}. ${detail}`,
  ownColour: { black: "Hrajete za černého", white: "Hrajete za bílého" },
  waitingFor: (names) => `Ještě chybí ${names}`,
  waitingForOne: "Čeká se na hráče",
  waitingForMany: (count) => `Čeká se na ${playersAccusative(count)}`,
  invited: (names) => `Čeká se na přijetí: ${names}`,
  invitedMany: (count) =>
    `Čeká se na přijetí od ${counted(count, "# hráče", "# hráčů", "# hráčů")}`,
  startsWithAll: "Partie začne, až tu budou všichni.",
  seatKept: "Místo zůstává rezervované.",
  anyoneMoves: "Táhnout může kdokoli",
  yourChoice: "Vybíráte vy",
  toChoose: (name) => `Vybírá ${name}`,
  yourTurn: "Jste na tahu",
  moveAnyTime: "Táhněte kdykoli",
  toMove: (name) => `Na tahu je ${name}`,
  marksLeft: (count) => `Zbývá položit ${stones(count)}.`,
  youWin: "Vítězíte",
  yourTeamWins: "Váš tým vyhrál",
  wins: (name) => `Vítězí ${name}`,
  teamWins: (side) => `Vyhrál tým ${side}`,
  line: (length) => `${length} v řadě.`,
  retired: {
    resigned: (name) => `${name} se vzdává.`,
    timeout: (name) => `${name} prohrává na čas.`,
    abandoned: (name) => `${name} je pryč příliš dlouho.`,
  },
  allOut: "Všichni soupeři jsou ze hry.",
  youLost: "Prohra",
  wonWithoutYou: "Váš tým vyhrál bez vás.",
  drewWithoutYou: "Ostatní remizovali bez vás.",
  draw: "Remíza",
  calledOff: "Partie zrušena",
  abandoned: "Partie opuštěna",
  drawReasons: {
    full: "Deska je plná.",
    agreed: "Hráči se na ní dohodli.",
    limit: "Server už nemohl přijmout další tahy.",
    forfeit: "Už nemá kdo hrát.",
  },
  allBanned: "Všechna volná pole má černý zakázaná.",
  noFirstMoveBy: (name) => `Čas na první tah vypršel: ${name}.`,
  noFirstMove: "Čas na první tah vypršel.",
  nobodyCame: "Nikdo nepřišel hrát.",
  stopped: "Byla zastavena před koncem.",
};

export const OFFERS = {
  made: {
    undo: (name, count) => `${name} chce vrátit ${moves(count)}.`,
    draw: (name) => `${name} nabízí remízu.`,
    rematch: (name) => `${name} nabízí odvetu.`,
  },
  agrees: (name) => `${name} souhlasí.`,
  withdrawn: {
    undo: (name) => `${name} ruší žádost o vrácení tahu.`,
    draw: (name) => `${name} ruší nabídku remízy.`,
    rematch: (name) => `${name} ruší nabídku odvety.`,
  },
  declined: {
    undo: (name) => `${name} odmítá vrácení tahu.`,
    draw: (name) => `${name} odmítá remízu.`,
    rematch: (name) => `${name} odmítá odvetu.`,
    unknown: (name) => `${name} odmítá nabídku.`,
  },
  lapsed: {
    undo: "Žádost o vrácení tahu už neplatí.",
    draw: "Nabídka remízy už neplatí.",
    rematch: "Nabídka odvety už neplatí.",
  },
  lapsedByMove: {
    undo: "Padl další tah, takže žádost o vrácení už neplatí.",
    draw: "Padl další tah, takže nabídka remízy už neplatí.",
  },
};

export const ROOM_EVENTS = {
  joined: (name) => `Přichází ${name}.`,
  invited: (name) => `${name} má pozvánku.`,
  offline: (name) => `${name} je offline.`,
  back: (name) => `${name} je zpět.`,
  challengeDeclined: "Výzva byla odmítnuta.",
  seatFree: (seat) => `Místo ${seat} je volné.`,
  started: "Partie začala.",
  setUp: (count) => `Výchozí pozice má ${stones(count)}.`,
  played: (name, cell) => `${name} hraje ${cell}.`,
  placed: {
    black: (name, cell) => `${name} pokládá černý kámen na ${cell}.`,
    white: (name, cell) => `${name} pokládá bílý kámen na ${cell}.`,
  },
  chose: {
    black: (name, other) => `${name} volí černé kameny, ${other} má tedy bílé.`,
    white: (name, other) => `${name} volí bílé kameny, ${other} má tedy černé.`,
  },
  undone: (count) => counted(count, "Vrácen # tah.", "Vráceny # tahy.", "Vráceno # tahů."),
};

export const PLAYERS = {
  title: "Hráči",
  open: "Volné místo",
  you: "vy",
  out: "ze hry",
  left: "už tu není",
  invited: "má pozvánku",
  program: "Na tomto místě hraje program",
  offline: "offline",
  stale: "Tento čas nemusí být aktuální",
  team: (side) => `tým ${side}`,
  wins: (count) => counted(count, "# výhra", "# výhry", "# výher"),
  remove: "Odebrat",
  inGrace: (name, wait) => `${name} má na návrat ještě ${wait}.`,
};

export const PROMPTS = {
  title: "Zprávy o partii",
  accept: "Přijmout",
  decline: "Odmítnout",
  withdraw: "Zrušit",
  claim: "Vyřadit",
  asked: {
    undo: (count) => `Chcete vrátit ${moves(count)}.`,
    draw: () => "Nabízíte remízu.",
    rematch: () => "Nabízíte odvetu.",
  },
  waitingFor: (names) => `Čeká se na odpověď: ${names}.`,
  waitingForMany: (count) => `Čeká se na ${playersAccusative(count)}.`,
  agreedWithOneAway: (name) => `Odveta je domluvená. Začne, až se ${name} vrátí.`,
  agreedWithSeveralAway: "Odveta je domluvená. Začne, až se všichni vrátí.",
  away: (name, wait) => `${name} je offline a na návrat má ${wait}.`,
  gone: (name) => `${name} je pryč příliš dlouho.`,
};

export const CONTROLS = {
  undo: "Vrátit",
  draw: "Remíza",
  resign: "Vzdát",
  rematch: "Odveta",
  newGame: "Nová hra",
  actions: "Akce",
  resigning: { title: "Vzdát tuto partii?", confirm: "Vzdát", cancel: "Hrát dál" },
  watching: "Sledujete",
  turnLimit: "Čas na tento tah",
  waitsFor: "Zbývající čekací doba",
  deadline: "Zůstaňte na této stránce. Kdo tu po vypršení času nebude, prohrává kontumačně.",
  countdown: (label, time) => `${label}: ${time}`,
  lowTime: (time) => `Zbývající čas: ${time}.`,
};

// Messages take these in the nominative or the accusative, and no verb agrees with them.
export const DURATION = {
  seconds: (count) => `${formatNumber(count)} s`,
  minutes: (count) => `${formatNumber(count)} min`,
  hours: (count) => `${formatNumber(count)} h`,
  days: (count) => plural(count, { one: "# den", few: "# dny", many: "# dne", other: "# dní" }),
  both: (larger, smaller) => `${larger} ${smaller}`,
};

// server/web/text/general.js

export const PAGE = {
  erasedElsewhere:
    "Váš profil byl smazán, buď vámi odjinud, nebo správcem serveru. Teď jste nový host.",
  name: "inarow",
  lostSeat: "Vaše místo se během vaší nepřítomnosti uvolnilo.",
  badLink: "K tomuto odkazu nepatří místo v partii, takže ji jen sledujete.",
  newGame: "Založit novou partii",
  retry: "Zkusit znovu",
  asGuest: "Pokračovat jako host",
  copy: "Kopírovat",
  copied: "Odkaz zkopírován.",
  selected: "Odkaz je označený, stačí ho zkopírovat.",
  yourName: "Vaše jméno",
  close: "Zavřít",
  cancel: "Zrušit",
  levels: { easy: "Slabý", medium: "Střední", hard: "Silný" },
};

export const PAGER = {
  previous: (list) => `${list}: předchozí strana`,
  next: (list) => `${list}: další strana`,
  range: (first, last, count) => `${first}–${last} z ${count}`,
};

export const ERROR_SCREENS = {
  missing: {
    title: "Taková partie neexistuje",
    detail: "V odkazu může být překlep, nebo partii vypršela platnost.",
  },
  closed: {
    title: "Místnost této partie je zavřená",
    detail: "Vypršela jí platnost, nebo ji zavřel správce serveru.",
  },
  elsewhere: {
    title: "Hrajete na jiné kartě nebo v jiném zařízení",
    detail: "Své místo můžete mít otevřené vždy jen jednou.",
    retry: "Hrát tady",
  },
  freed: {
    title: "Vaše místo se uvolnilo",
    detail: "Během vaší nepřítomnosti ho uvolnil jiný hráč.",
    retry: "Zpět k partii",
  },
  displaced: {
    title: "Toto místo už tu nemáte",
    detail: "Máte ho otevřené v jiném zařízení, nebo ho za vaší nepřítomnosti uvolnil jiný hráč.",
    retry: "Zpět k partii",
  },
  unrecorded: {
    title: "Takový záznam neexistuje",
    detail: "V odkazu může být překlep, nebo partie ještě neskončila.",
    retry: "Zkusit znovu",
  },
  noPlayer: {
    title: "Takový hráč neexistuje",
    detail: "V odkazu může být překlep, nebo si hráč smazal profil.",
  },
  banned: {
    title: "Na tento server máte zakázaný přístup",
    detail: "Správce zakázal přístup vám nebo vaší síti. Zrušit to může jen on.",
  },
  signedOut: {
    title: "Přihlaste se znovu",
    detail: "Vraťte se na web, který vás sem poslal, a otevřete partii odtamtud.",
  },
  failed: { title: "Tohle nejde otevřít", retry: "Zkusit znovu" },
};

export const GAMES = {
  "tic-tac-toe": { name: "Piškvorky 3×3", summary: "Tři v řadě na malé desce" },
  "four-in-a-row": { name: "Čtyři v\u00a0řadě", summary: "Žetony padají do mřížky 7×6" },
  gomoku: { name: "Gomoku", summary: "Piškvorky na 15×15, pět a více" },
  "gomoku-exact": { name: "Přesné gomoku", summary: "Pět vyhrává, šest ne" },
  "gomoku-swap2": { name: "Gomoku swap2", summary: "Jeden zahájí, druhý volí barvu" },
  renju: { name: "Renju", summary: "Pět v řadě, černý nesmí faulovat" },
  connect6: { name: "Connect6", summary: "Šest v řadě, dva kameny na tah" },
  custom: { name: "Vlastní", summary: "Libovolná deska, hráči i týmy" },
};

export const MEMBERS_ONLY = {
  title: "Pro hru se přihlaste",
  detail:
    "Hrát tu mohou jen lidé přihlášení na webu tohoto serveru. Přihlaste se tam a otevřete partii odtamtud. Dívat se může kdokoli.",
};

export const LISTS = {
  more: "Zobrazit další",
  open: "Otevřít",
  withOne: (name) => `Vy a ${name}`,
  withSeveral: (names) => `Vy, ${names}`,
};

export const REVIEW = {
  open: "Rozbor",
  analysisBoard: "Deska pro analýzu",
  analysisDetail: "Zkoušejte tahy, otevřete zápis partie nebo hrajte ve dvou na jednom zařízení.",
};

export const LOADING = {
  slow: "Načítání…",
  screenFailed: "Tato obrazovka se nenačetla",
  failed: "Načtení se nezdařilo. Zkontrolujte připojení a zkuste to znovu.",
  reloaded: "Stránka se musela znovu načíst. Zkuste to prosím ještě jednou.",
};

export const LANGUAGE = {
  label: "Jazyk (Language)",
  automatic: "Podle prohlížeče",
  note: "Tento překlad vytvořil jazykový model. Opravit ho můžete v souboru protocol/js/languages/cs.js ve zdrojovém kódu inarow.",
  notLoaded: "Jazyk se nenačetl. Obnovte stránku a zkuste to znovu.",
};

// server/web/text/describe.js

export const SUMMARY = {
  line: (length, size) => `${length} v řadě na ${size}`,
  exactLine: (length, size) => `Přesně ${length} v řadě na ${size}`,
  renju: (size) => `Renju na ${size}`,
  gravity: "kameny padají",
  marksPerTurn: (count) => `${stones(count)} na tah`,
  opening: (name) => `zahájení ${name}`,
  start: (count) => `na začátku ${stones(count)}`,
  players,
  teams,
  noTurns: "bez střídání",
  perMove: (time) => `${time} na tah`,
  turnLimit: (time) => `nejvýš ${time} na tah`,
  rated: "na rating",
};

// server/web/text/errors.js

export const ERRORS = {
  byCode: {
    not_found: "Nic takového server nezná.",
    conflict: "To je v rozporu s něčím, co už se stalo.",
  },
  byCause: {
    too_much_chat: "Zpráv je moc. S další chvíli počkejte.",
    chat_off: "Tento server nemá chat.",
    not_yours: "To patří jinému hráči.",
    does_not_fit: "V tomto formátu partii uložit nelze.",
    too_many_tournaments: "Máte pět nedokončených turnajů. Nejdřív některý ukončete.",
    tournament_full: "Turnaj je plný.",
    tournament_started: "Turnaj už začal.",
    tournament_finished: "Turnaj skončil.",
    too_few_entrants: "Turnaj potřebuje aspoň dva hráče.",
    removed: "Z tohoto turnaje vás vyřadili.",
    name_taken: "Toto jméno už má jiný hráč.",
    not_met: "Vyzvat můžete jen někoho, koho znáte z partie nebo z turnaje.",
    blocked: "Tento hráč od vás výzvy nepřijímá.",
    too_many_challenges: "Výzev je moc. Počkejte na odpověď, nebo některou zrušte.",
    series_full: "Tato série je plná. Uspořádejte nový turnaj z úvodní stránky.",
  },
  walkouts: (wait) => `Opakovaně opouštíte hodnocené partie. Další můžete hledat za ${wait}.`,
};

// server/web/text/challenges.js

export const CHALLENGE = {
  title: (name) => `Výzva: ${name}`,
  rated: "Na rating",
  send: "Poslat výzvu",
  sent: "Výzva je odeslaná",
  stay: "Partie začne, až bude výzva přijata a všichni budou na této stránce.",
  mayGo: "Stránku můžete zavřít. Partie začne hned po přijetí výzvy.",
  declined: (name) => `${name} výzvu odmítá`,
  inviteAnother: "Pozvat někoho jiného",
  arrived: "Máte výzvu",
  open: "Otevřít",
  from: (name) => `${name} vás vyzývá`,
  awaitsAnswer: "Čeká se na vás",
  over: "Výzva skončila",
  accept: "Přijmout",
  decline: "Odmítnout",
  ended: "Tato výzva už neplatí.",
  home: "Na úvodní stránku",
};

// server/web/text/home.js

export const NEW_GAME = {
  title: "Co si zahrajeme?",
  game: "Hra",
  customRules: "Vlastní pravidla",
  optional: "Nepovinné",
  invite: "Pozvat přátele",
  computer: "Hrát s\u00a0botem",
  match: "Rychlá hra",
  fields: {
    rows: "Řádky",
    cols: "Sloupce",
    win_length: "Vítězná řada",
    players: "Hráči",
    marks_per_turn: "Kamenů na tah",
    teams: "Týmy",
    turns: "Tahy",
    undo: "Vracení tahů",
    gravity: "Kameny padají dolů",
    overline: "Vyhrává i delší řada",
    renju: "Renju: fauly černého",
    swap2: "Zahájení swap2",
    start: "Výchozí pozice",
    clock: "Tempo",
    minutes: "Minut na hráče",
    seconds: "Sekund navíc za tah",
    level: "Bot",
    isRated: "Na rating, když hraju s lidmi",
    isPublic: "Ukázat mou partii v herně",
  },
  turns: { strict: "Střídavě", free: "Kdykoli" },
  undo: { agreed: "Po dohodě", free: "Vždy", off: "Nikdy" },
  none: "Žádné",
  other: "Jiné…",
  teamCount: teams,
  team: (side) => `Tým ${side}`,
  player: (seat) => `Hráč ${seat}`,
  emptyTeam: (side) => `Tým ${side} nemá žádné hráče.`,
  clockNeedsTurns: "V partii na čas se hráči musí střídat.",
  matchNeedsTurns: "Rychlá hra je na čas, takže se hráči musí střídat.",
  ratedNeedsTurns: "Hodnocená partie je na čas, takže se hráči musí střídat.",
  ratedNeedsNoUndo:
    "V hodnocené partii nelze vracet tahy. Nastavte Vracení tahů na Nikdy, nebo vypněte Na rating.",
  challengeNeedsPlayers: "Výzva potřebuje aspoň dva hráče.",
  ratedNeedsPlayers: "Hodnocená partie potřebuje aspoň dva hráče.",
  marksNeedTurns: "Při více kamenech na tah se hráči musí střídat.",
  computerNeedsPlayers: "Hra s botem potřebuje aspoň dva hráče.",
};

export const FIELD_ERRORS = {
  wholeNumber: (label, min, max) => `${label}: zadejte celé číslo od ${min} do ${max}.`,
  number: (label, min, max) => `${label}: zadejte číslo od ${min} do ${max}.`,
  renju: {
    rows: "Renju vyžaduje 5 až 52 řádků.",
    cols: "Renju vyžaduje 5 až 52 sloupců.",
    win_length: "Renju se hraje na 5 v řadě.",
    players: "Renju vyžaduje dva hráče.",
    marks_per_turn: "Renju vyžaduje jeden kámen na tah.",
    turns: "V renju se hráči musí střídat.",
    gravity: "V renju kameny nesmějí padat.",
  },
  swap2: {
    rows: "Swap2 vyžaduje 5 až 52 řádků.",
    cols: "Swap2 vyžaduje 5 až 52 sloupců.",
    win_length: "Swap2 se hraje na 5 v řadě.",
    players: "Swap2 vyžaduje dva hráče.",
    marks_per_turn: "Swap2 vyžaduje jeden kámen na tah.",
    turns: "Při swap2 se hráči musí střídat.",
    gravity: "Při swap2 kameny nesmějí padat.",
  },
};

export const START = {
  example: "Nepovinné, např. h8 i9 j7",
  read: (count) => `Každá partie začne z pozice, která má ${stones(count)}.`,
  tooLong: (max) => `Výchozí pozice může mít nejvýš ${stones(max)}.`,
  tooWide: "S výchozí pozicí může mít deska nejvýš 26 sloupců, pro každé písmeno jeden.",
  needsTurns: "S výchozí pozicí se hráči musí střídat.",
  noTeams: "Týmová partie nemůže mít výchozí pozici.",
  notRated: "Hodnocená partie nemůže mít výchozí pozici.",
  noOpening: "Swap2 začíná na prázdné desce. Vymažte výchozí pozici, nebo swap2 vypněte.",
};

export const HOME = {
  leaderboards: "Žebříčky",
  profile: "Profil",
  urgent: "Čeká se na vás",
  openSeats: "Volná místa",
  mine: "Vaše partie",
  toWatch: "Partie ke sledování",
  enterCode: "Máte kód?",
  go: "Otevřít",
  join: "Hrát",
  watch: "Sledovat",
  review: "Projít",
  remove: "Odebrat",
  program: "Program",
  finished: "Dohráno",
  playing: "Hraje se",
  yourTurn: "Jste na tahu",
  theirTurn: "Na tahu je soupeř",
  goesOn: "Pokračuje bez vás",
  challenged: "Vyzývá vás",
  declined: "Vaši výzvu nepřijímá",
  wantsRematch: "Nabízí odvetu",
  readyToStart: "Může se začít",
  needsEveryone: "Začne, až ji všichni otevřou",
  seatReady: "Máte připravené místo",
  roundReady: "Vaše turnajová partie je připravená",
  alone: "Zatím jen vy",
  seatGone: "Toto místo právě někdo obsadil. Zkuste jiné, nebo založte vlastní partii.",
  timeLeft: (time) => `ještě ${time}`,
  filled: (taken, all) => `Obsazená místa: ${taken} z ${all}`,
};

export const DROPPING = {
  waiting: {
    title: "Uvolnit své místo?",
    detail: "Partie ještě nezačala, takže nikdo nevyhraje ani neprohraje.",
    confirm: "Uvolnit",
  },
  withComputer: {
    title: "Vzdát a odebrat tuto partii?",
    detail: "Partie s botem nemá vliv na rating.",
    confirm: "Vzdát",
  },
  withPerson: {
    title: "Vzdát a odebrat tuto partii?",
    detail:
      "Počítá se to jako prohra. Pokud soupeř přestal hrát, partii si nechte: až mu vyprší čas, můžete ji vyhrát.",
    confirm: "Vzdát",
  },
  hasStarted: "Partie už začala, takže vám místo zůstává.",
};

export const TOURNAMENTS = {
  title: "Turnaje",
  more: "Další turnaje",
  organise: "Uspořádat turnaj",
  organising: "Pořádáte",
  entered: "Účastníte se",
  states: { open: "Ještě nezačal", running: "Probíhá", finished: "Skončil" },
  players,
};

export const SEARCH = {
  title: "Hledá se soupeř…",
  detail: "Nechte tuto kartu otevřenou. Partie se otevře sama, z kterékoli obrazovky.",
  computer: "Zatím hrát s botem",
  connecting: "Připojování…",
  again: "Soupeř neudělal ani tah, hledá se tedy jiný.",
  elsewhere: "Soupeře teď hledáte na jiné kartě nebo v jiném zařízení.",
  stoppedForGame: "Hledání soupeře skončilo, protože na vás čeká partie.",
  failed: (reason) => `Hledání soupeře skončilo. ${reason}`,
};

export const LEFT_GAME = { goesOn: "Partie pokračuje", yourTurn: "Jste na tahu", go: "K partii" };

export const NEXT_GAME = {
  one: (name) => `${name} čeká na váš tah v jiné partii.`,
  several: (count) =>
    `Jste na tahu ještě ${counted(count, "v # partii", "ve # partiích", "v # partiích")}.`,
  go: "Další partie",
};

// server/web/text/push.js

export const NOTIFICATION = {
  turn: "Jste na tahu",
  challenge: "Máte novou výzvu",
  round: "Vaše turnajová partie je připravená",
  other: "Čeká na vás partie",
  body: "Stiskem partii otevřete.",
};

export const PUSH = {
  offer: {
    turn: "Upozornit vás, až budete na tahu?",
    start: "Upozornit vás, až se bude čekat na vás?",
    round: "Upozornit vás, až bude partie připravená?",
  },
  accept: "Upozornit",
  decline: "Teď ne",
  needsInstalling: "Chcete-li oznámení, zvolte Sdílet a pak Přidat na plochu.",
  title: "Oznámení",
  setting: "Upozorňovat v tomto zařízení na tahy, výzvy a turnajové partie",
  blocked: "Oznámení z tohoto webu máte zablokovaná v nastavení prohlížeče.",
  turnedOn: "Oznámení jsou zapnutá. Vypnout je můžete v profilu.",
  failed: "V tomto prohlížeči se oznámení nepodařilo zapnout.",
  unknownService: "Do tohoto prohlížeče server oznámení posílat neumí.",
  tooOften: "Oznámení dnes zapínáte příliš často. Zkuste to zítra.",
};

// server/web/text/room.js

export const ROOM = {
  home: "Domů",
  rated: "Na rating",
  leavingHosted: {
    title: "Odejít před začátkem partie?",
    detail: "Místo vám zůstane, ale pokud se nevrátíte včas, prohrajete kontumačně.",
    confirm: "Odejít",
    cancel: "Čekat dál",
  },
  leave: "Odejít",
  later: "Později",
  leftUnconfirmed:
    "Váš tah nebyl potvrzen, takže možná jste stále na tahu. Otevřete partii a ověřte to.",
  putAside: "Partie vám zůstává. Odsud ji můžete znovu otevřít.",
  invite: "Pozvat",
  join: "Hrát",
};

export const MOVES = {
  title: "Tahy",
  none: "Nepadl žádný tah.",
  showing: (number, count) => `Toto je tah ${number} z ${count}.`,
  first: "Prázdná deska",
  previous: "Předchozí tah",
  next: "Další tah",
  latest: "Poslední tah",
  start: "výchozí pozice",
  withColour: (name, colour) => `${name}, ${colour}`,
  one: (number, name, place) => `Tah ${number}: ${name}, ${place}`,
  entry: (number, cell, name) => `${number} ${cell}, ${name}`,
};

export const INVITE = {
  title: "Pozvěte přátele",
  slow: "Stránku můžete zavřít. Partie začne, jakmile se připojí.",
  link: "Odkaz s pozvánkou",
  share: "Sdílet",
  shared: (game) => `Zahraj si se mnou: ${game}`,
  qr: "QR kód",
  scan: "Naskenujte a hrajte",
  code: "Nebo jim řekněte kód",
  level: "Síla bota",
  addBot: "Přidat bota",
  loopback: (port) =>
    `Tento odkaz funguje jen na tomto počítači. Pro přátele odjinud spusťte server s volbou --listen 0.0.0.0:${port} a otevřete ho přes síťovou adresu tohoto počítače.`,
};

export const JOIN_CARD = {
  open: "Je tu pro vás místo",
  resumable: "V této partii máte místo",
  join: "Připojit se",
  watch: "Jen sledovat",
  resume: (name) => `Pokračovat jako ${name}`,
};

export const CHAT = {
  title: "Chat",
  unread: (count) => `Chat, nepřečtené: ${count}`,
  close: "Zavřít chat",
  message: "Zpráva",
  prompt: "Napište něco",
  send: "Odeslat",
  resend: "Odeslat znovu",
  playersOnly: "Psát sem mohou jen hráči.",
  mayBePrivate: "Psát sem mohou jen hráči. V rychlé hře také chat vidí jen oni.",
  isPrivate: "Chat této partie vidí jen její hráči.",
};

export const SETTINGS = {
  title: "Nastavení",
  sound: "Zvuk",
  confirm: "Potvrzovat každý tah",
  numbers: "Čísla tahů na desce",
  download: "Stáhnout historii",
};

export const REPLAY = {
  title: "Záznam",
  share: "Sdílet",
  shareTitle: "Sdílet partii",
  shareDetail: "Kdo má tento odkaz, uvidí jména hráčů a přehraje si tahy, ale chat si nepřečte.",
  link: "Odkaz na záznam",
  open: "Otevřít záznam",
  takenBack: "Tento výsledek byl zrušen vrácením tahu.",
  noMoves: "Tahy této partie se neuchovaly.",
};

export const DOWNLOADS = {
  tournament: { xlsx: "Pořadí (Excel)", zip: "Partie (SGF)" },
  title: "Stáhnout partii",
  formats: {
    sgf: { name: "SGF", detail: "Tahy, jména a výsledek, pro RenLib a podobné programy" },
    psq: { name: ".psq", detail: "Pro Piskvork a další nástroje Gomocupu" },
    h8: { name: "h8", detail: "Tahy na jednom řádku, např. h8i9j7" },
  },
};

// server/web/text/rules.js

export const RULES = {
  title: "Pravidla",
  line: (length) => `Vyhrává ${length} a více v řadě.`,
  fullLine: (length) => `Vyhrává, kdo má ${length} v řadě.`,
  exactLine: (length) => `Vyhrává přesně ${length} v řadě, delší řada ne.`,
  renju: "Vyhrává 5 v řadě. Černý nesmí vytvořit delší řadu, dvě čtyřky ani dvě otevřené trojky.",
  swap2: "Jeden hráč položí tři kameny a druhý si vybere barvu.",
  gravity: "Kameny padají dolů.",
  marksPerTurn: (count) => `První tah má jeden kámen, každý další ${count}.`,
  freeTurns: "Kdokoli může táhnout kdykoli.",
};

export const RULE_DETAILS = {
  turns: "Hráči střídavě umisťují svůj symbol na libovolné volné pole.",
  stones: "Hráči střídavě pokládají kámen na libovolný volný průsečík. Začíná černý.",
  gravity: "Vyberte sloupec a váš žeton spadne na jeho nejnižší volné pole.",
  directions: "Řada může vést vodorovně, svisle i úhlopříčně.",
  tooLong: (length) => `Tato řada délky ${length} nevyhrává a hraje se dál.`,
  renjuLine: "Černý vyhrává přesně pěti kameny v řadě, bílý pěti a více.",
  doubleThree: "Černý nesmí jedním kamenem vytvořit dvě otevřené trojky (faul 3×3).",
  doubleFour: "Černý nesmí jedním kamenem vytvořit dvě čtyřky (faul 4×4).",
  overline: "Černý nesmí vytvořit řadu šesti a více kamenů (přesah).",
  bans: "Zakázané průsečíky označuje na desce křížek. Tah, kterým vznikne přesně pět v řadě, není zakázaný nikdy.",
  swap2: "Jeden hráč položí tři kameny: černý, bílý a černý.",
  swap2Choice:
    "Druhý si vybere barvu, nebo přidá bílý a černý kámen a volbu nechá prvnímu. Pak táhne bílý.",
  teams: "Spoluhráči mají stejný symbol, takže řady stavějí společně a společně i vyhrávají.",
  start: "Každá partie začíná z této pozice.",
  draw: "Když se deska zaplní a nikdo nevyhraje, je to remíza.",
};

export const RULE_PICTURES = {
  line: (length) => `Nepřerušená řada délky ${length}, přeškrtnutá jako vítězná`,
  tooLong: (length) => `Nepřerušená řada délky ${length}, která přeškrtnutá není`,
  gravity: "Žeton padá sloupcem a dopadá na jiný",
  marksPerTurn: (count) => `Tři očíslované tahy: jeden kámen, pak ${count} a znovu ${count}`,
  doubleThree: "Křížek na volném průsečíku, kde by se protnuly dvě řady tří černých kamenů",
  doubleFour: "Křížek na volném průsečíku, kde by se protnuly dvě řady čtyř černých kamenů",
  overline: "Křížek v mezeře mezi třemi černými kameny a dalšími dvěma v téže řadě",
  swap2: "Tři očíslované kameny: černý, bílý a černý",
  start: (count) => `Deska a na ní ${stones(count)}`,
};

// server/web/text/analysis.js

export const ANALYSIS = {
  tools: "Analýza",
  newBoard: "Nová",
  open: "Otevřít",
  computer: "Bot",
  remove: "Smazat",
  back: "Zpět",
  hints: "Ukazovat rady enginu",
  start: "Táhněte za obě strany, nebo otevřete zápis partie.",
  hintsOff: "Rady enginu jsou vypnuté.",
  playAgain: "Hrát znovu",
  offline: "Chybí spojení. Tahy vám zůstanou a prověří se, až se obnoví.",
  full: "Další tahy se sem nevejdou. Uvolněte místo smazáním varianty.",
  nothingToReview: "Nejdřív zahrajte pár tahů nebo otevřete partii.",
  illegal: (number, cell) =>
    `${number}. tah, ${cell}, pravidla nedovolují, takže varianta končí před ním.`,
  banned: (number, cell) =>
    `${number}. tah, ${cell}, má černý zakázaný, takže varianta končí před ním.`,
  move: (number, cell) => `Tah ${number}: ${cell}`,
  variation: (number, cell) => `Varianta od ${number}. tahu: ${cell}`,
  removing: { title: "Smazat tento tah a všechny po něm?", confirm: "Smazat" },
  share: "Sdílet desku",
  shareDetail: "Odkaz obsahuje tuto pozici, všechny varianty a případná jména hráčů.",
  link: "Odkaz na desku",
  damaged: {
    title: "Odkaz je poškozený",
    detail: "Možná mu kus chybí. Požádejte o celý odkaz a otevřete ho znovu.",
  },
};

export const SIDES = {
  black: {
    label: "Černý",
    toMove: "Černý na tahu",
    wins: "Černý vyhrál",
    canWin: "Černý má vynucenou výhru.",
  },
  white: {
    label: "Bílý",
    toMove: "Bílý na tahu",
    wins: "Bílý vyhrál",
    canWin: "Bílý má vynucenou výhru.",
  },
  red: {
    label: "Červený",
    toMove: "Červený na tahu",
    wins: "Červený vyhrál",
    canWin: "Červený má vynucenou výhru.",
  },
  yellow: {
    label: "Žlutý",
    toMove: "Žlutý na tahu",
    wins: "Žlutý vyhrál",
    canWin: "Žlutý má vynucenou výhru.",
  },
  x: {
    label: "Křížek",
    toMove: "Křížek na tahu",
    wins: "Křížek vyhrál",
    canWin: "Křížek má vynucenou výhru.",
  },
  o: {
    label: "Kolečko",
    toMove: "Kolečko na tahu",
    wins: "Kolečko vyhrálo",
    canWin: "Kolečko má vynucenou výhru.",
  },
  named: {
    toMove: (name) => `Na tahu je ${name}`,
    wins: (name) => `Vítězí ${name}`,
    canWin: (name) => `${name} má vynucenou výhru.`,
  },
};

export const VERDICT = {
  title: "Verdikt enginu",
  thinking: "Počítám…",
  reviewing: "Probíhá rozbor partie…",
  draw: "Při nejlepší hře je to remíza.",
  unproved: "Zde není nic dokázáno.",
  best: (cell) => `Nejlepší tah je ${cell}.`,
  suggestion: (cell) => `Engine by zkusil ${cell}.`,
  drawn: "Remíza",
  over: "Partie skončila.",
  showWin: "Ukázat výhru",
  showMissedWin: "Ukázat tu výhru",
  showLoss: "Ukázat prohru",
  backToGame: "Zpět k partii",
};

export const FINDINGS = {
  course: "Průběh partie",
  next: "Další označený tah",
  flawless: "Žádný tah nezměnil výsledek: obě strany hrály bezchybně.",
  none: "V této partii nebyla dokázána žádná chyba, nějaké v ní ale být mohly.",
  kinds: {
    winToLoss: {
      title: "Zahozená výhra",
      detail: (cell, best) => `Tah ${best} vynuceně vyhrával. Tah ${cell} naopak prohrává.`,
    },
    winToDraw: {
      title: "Zahozená výhra",
      detail: (cell, best) => `Tah ${best} vynuceně vyhrával. Tah ${cell} vede jen k remíze.`,
    },
    drawToLoss: {
      title: "Prohrávající tah",
      detail: (cell, best) => `Tah ${best} držel remízu. Tah ${cell} vynuceně prohrává.`,
    },
    hadWin: {
      title: "Tady byla výhra",
      detail: (cell, best) => `Tah ${best} vedl k vynucené výhře. Po ${cell} žádná dokázaná není.`,
    },
    lostAfter: {
      title: "Odsud prohráno",
      detail: (cell) =>
        `Po ${cell} má soupeř vynucenou výhru. O pozici před tím není nic dokázáno.`,
    },
  },
};

export const NOT_REVIEWED = {
  sides: "Rozebrat lze jen partii dvou stran.",
  turns: "Rozebrat lze jen partii, v níž se hráči střídají.",
  size: "Rozebrat lze jen partii na desce do 26×26.",
  droppedOut: "Týmovou partii nelze rozebrat, pokud pokračovala i poté, co některý hráč vypadl.",
};

export const NEW_BOARD = {
  title: "Nová deska",
  start: "Začít",
  outOfRange: (min, max) => `Zadejte celé číslo od ${min} do ${max}.`,
  renjuNeeds:
    "Renju vyžaduje desku aspoň 5×5, 5 v řadě, jeden kámen na tah a kameny, které nepadají.",
};

export const OPEN_RECORD = {
  title: "Otevřít partii",
  paste: "Vložte tahy, SGF nebo .psq",
  chooseFile: "Vybrat soubor",
  unreadable: "Soubor se nepodařilo přečíst.",
  game: "Partie v souboru",
  moves,
  assumed: "Zápis neuvádí všechna pravidla, proto se předpokládají tato. Můžete je změnit.",
  cut: "Zápis má příliš mnoho variant, některé se proto vynechaly.",
};

export const PLAY_FROM_HERE = {
  title: "Hrát odsud s botem",
  detail: "Hrajete za stranu, která je na tahu. Zvolte sílu bota.",
  over: "Partie skončila. Chcete-li hrát dál, vraťte se aspoň o tah.",
  teams: "Týmovou partii nelze dohrávat z pozice.",
  tooLong: (count) => `Výchozí pozice může mít nejvýš ${stones(count)}.`,
};

// server/web/text/records.js

export const RECORDS = {
  empty: "Nenašly se žádné tahy. Použijte SGF, .psq nebo seznam jako h8 i9 j7.",
  notText: "Toto není textový soubor. Uložte partii jako SGF, .psq nebo seznam jako h8 i9 j7.",
  tooLarge: "Zápis je moc velký. Uložte jen jednu partii a méně variant.",
  inGame: (number, reason) => `Partii ${number} nelze přečíst. ${reason}`,
  inVariation: (number, reason) => `Variantu ${number} nelze přečíst. ${reason}`,
  onLine: (line, reason) => `Řádek ${line} nelze přečíst. ${reason}`,
  notAMove: (piece) =>
    `„${bidiIsolate(piece)}“ není tah. Tahy pište jako písmeno sloupce a číslo řádku, např. h8.`,
  numberPair: (pair) =>
    `Ze zápisu „${pair}“ není jasné, které číslo je řádek ani zda se počítá od 0. Tahy pište jako písmeno a číslo, např. h8.`,
  scoreOrMove: (number) =>
    `„${number}“ na konci může být hodnocení enginu. Smažte ho, a je-li to tah, smažte mezeru před ním.`,
  misnumbered: (number) => `Číslo tahu ${number} nenavazuje na předchozí.`,
  notPsq: (piece) =>
    `„${bidiIsolate(piece)}“ není tah. Soubor .psq má v každém záznamu sloupec, řádek a čas, např. 8,8,0.`,
  notSgf: (piece) => `„${bidiIsolate(piece)}“ na toto místo souboru SGF nepatří.`,
  notSgfPoint: (piece) =>
    `„${bidiIsolate(piece)}“ není pole. SGF zapisuje pole dvěma písmeny, např. hh.`,
  cutShort: "SGF není celé: na konci chybí uzavírací závorka.",
  badSize: (size) => `„${bidiIsolate(size)}“ není rozměr desky.`,
  offBoard: (cell, corner) => `Pole ${cell} leží mimo desku, která sahá od a1 po ${corner}.`,
  moveOffBoard: (number, move, cols, rows) =>
    `${number}. tah, „${move}“, leží mimo desku ${cols}×${rows}.`,
  noSuchColumn: (number, column, last) =>
    `${number}. tah je ve sloupci ${column}, ale sloupce jsou jen od 1 do ${last}.`,
  columnFull: (number, column) => `${number}. tah je ve sloupci ${column}, který už je plný.`,
  twice: (cell, first, second) => `Na ${cell} se hraje dvakrát, v tazích ${first} a ${second}.`,
  outOfTurn: (number, move) =>
    `${number}. tah, „${move}“, je mimo pořadí. Začínat musí černý a barvy se musí střídat bez vynechání tahu.`,
  unevenSetUp: (black, white) =>
    `Rozestavené kameny (černé: ${black}, bílé: ${white}) nemohly vzniknout střídáním tahů, při němž začíná černý.`,
  wrongSideToMove: "Barva na tahu neodpovídá počtu rozestavených kamenů.",
  editedBoard: "Toto SGF odebírá kameny, nebo je rozestavuje až po začátku hry.",
};

export const PASTED_START = {
  manyGames: "Je tu více partií. Vložte jen tu, ze které se má začít.",
  otherBoard: (rows, cols) =>
    `Zápis je pro jinou desku. Nastavte řádky na ${rows} a sloupce na ${cols}.`,
  otherTurns: (marks) =>
    `V zápisu se tahy střídají jinak. Nastavte počet kamenů na tah na ${marks}.`,
};

// server/web/text/people.js

export const PERSON = {
  profile: "Profil",
  challenge: "Vyzvat",
  block: "Zablokovat",
  unblock: "Odblokovat",
  loading: "Načítání…",
  more: (count) => counted(count, "# další", "# další", "# dalších"),
  noProfile: "Tento hráč zatím nemá profil.",
  notMet: "Vyzvat můžete jen někoho, koho znáte z partie nebo z turnaje a kdo vás neblokuje.",
  isBlocked: "Tohoto hráče blokujete. Nemůže vás vyzvat a jeho zprávy jsou skryté.",
  leavingGame: {
    title: "Odejít od partie?",
    detail: "Partie poběží dál bez vás a můžete ji mezitím prohrát.",
    confirm: "Odejít",
    cancel: "Zůstat",
  },
};

export const PROFILE = {
  title: "Váš profil",
  guest:
    "Hrajete jako host, bez účtu. Odkazem pro obnovení přenesete profil do jiného zařízení, nebo ho získáte zpět po smazání cookies.",
  newGuest:
    "Hrajete jako host, bez účtu. Profil vznikne, až si zvolíte jméno nebo si s někým zahrajete.",
  user: (name) => `Web, který vás sem poslal, vás přihlásil pod jménem ${name}.`,
  erase: "Smazat můj profil",
  blocked: "Zablokovaní hráči",
  unblock: (name) => `Odblokovat: ${name}`,
};

export const PUBLIC_NAME = {
  title: "Vaše veřejné jméno",
  label: "Veřejné jméno",
  where: "Je vidět na vašem profilu a v žebříčcích. Když pro jednu partii zadáte jiné, nezmění se.",
  none: "Zatím nemáte veřejné jméno.",
  unnamed: (name) => `Nemáte zvolené jméno, proto vás uvádíme jako „${name}“.`,
  setBySite: "Veřejné jméno určuje váš web, změňte ho tedy tam.",
  choose: "Zvolit jméno",
  change: "Změnit",
  changeName: "Změnit veřejné jméno",
  save: "Uložit",
  empty: "Zadejte jméno.",
};

export const AFTER_RATED_GAME = {
  link: "Uložte si odkaz pro obnovení, ať nepřijdete o rating.",
  showLink: "Ukázat",
  skipLink: "Přeskočit",
  name: "U vašeho ratingu zatím chybí jméno.",
};

export const HISTORY = {
  title: "Dohrané partie",
  none: "Zatím žádné. Partie s jinými lidmi se tu objeví, až skončí.",
  alone: "Jen vy",
  won: "Výhra",
  lost: "Prohra",
  theirs: { none: "Žádné, které by ostatní mohli vidět.", won: "Výhra", lost: "Prohra" },
};

export const RECOVERY_LINK = {
  title: "Váš odkaz pro obnovení",
  link: "Odkaz pro obnovení",
  how: "Uložte si ho na bezpečné místo. Když ho v kterémkoli zařízení otevřete nebo naskenujete, budete tam mít svůj profil.",
  warning:
    "Nikomu ho nedávejte. Kdo ho má, může hrát za vás, vidět vaše partie a smazat váš profil. Jeho platnost nikdy nevyprší.",
};

export const TRANSFER = {
  title: "Použít tady tento profil?",
  ratedGames: (count) =>
    counted(count, "# hodnocená partie", "# hodnocené partie", "# hodnocených partií"),
  noRatedGames: "Žádné hodnocené partie",
  unnamed: "Host zatím beze jména",
  fromLink: {
    explanation: "Pokračujte, jen pokud je tento profil váš.",
    showOwnLink: "Nejdřív ukázat můj odkaz pro obnovení",
    accept: "Použít tento profil",
    decline: "Nechat si svůj",
  },
  fromCookie: {
    explanation:
      "Tento profil byl v prohlížeči dříve. Prohlížeč si může nechat jen jeden a druhý zapomene.",
    showOwnLink: "Odkaz současného profilu",
    showEarlierLink: "Odkaz dřívějšího profilu",
    acceptNamed: (name) => `Vrátit se k profilu „${name}“`,
    accept: "Vrátit se k dřívějšímu",
    declineNamed: (name) => `Nechat jen profil „${name}“`,
    decline: "Nechat jen současný",
  },
  losesNamedProfile: (name) =>
    `Nahradí v tomto prohlížeči profil „${name}“. Pokud si neuložíte jeho odkaz pro obnovení, přijdete o jeho partie, ratingy a turnaje.`,
  losesProfile:
    "Nahradí dosavadní profil v tomto prohlížeči. Pokud si neuložíte jeho odkaz pro obnovení, přijdete o jeho partie a turnaje.",
  losesSeats: "Prohlížeč zapomene svá místa v nedohraných partiích.",
  losesSignIn: "Tato karta se odhlásí z vašeho webu.",
  losesNothing: "V tomto prohlížeči není profil, o který by šlo přijít.",
  doneNamed: (name) => `Prohlížeč teď používá profil „${name}“.`,
  done: "Prohlížeč teď používá tento profil.",
  refusals: {
    empty: {
      title: "V tomto odkazu žádný profil není",
      detail:
        "Možná není celý, zkopírujte ho znovu. Odkaz je také prázdný, dokud jeho majitel nemá veřejné jméno, partii s někým jiným nebo turnaj.",
    },
    erased: { title: "Profil z tohoto odkazu byl smazán", detail: "Obnovit ho nelze." },
  },
  unchanged: "V tomto prohlížeči se nic nezměnilo.",
  carryOn: "Pokračovat",
};

export const ERASING = {
  title: "Smazat profil natrvalo?",
  goes: {
    title: "Co zmizí",
    points: [
      "Váš profil, ratingy, blokování a seznamy partií a turnajů, ve všech zařízeních.",
      "Vaše jméno, ID a zprávy ve všech místnostech, partiích a turnajích. Ostatní pak uvidí „Smazaný hráč“.",
      "Záznamy partií, ve kterých nehrál nikdo další, a dosud platné pozvánky.",
      "Vaše rozehrané partie s jinými lidmi: vzdáte je.",
      "Vaše účast v turnajích: odstoupíte z nich, a pořádáte-li turnaj, který ještě nezačal, skončí.",
      "Jméno a místa, která si pamatují vaše prohlížeče.",
    ],
  },
  stays: {
    title: "Co zůstane",
    points: [
      "Tahy vašich partií s ostatními, pro soupeře a každého, kdo má odkaz.",
      "Ratingy vašich soupeřů a názvy a výsledky turnajů.",
      "Případný zákaz přístupu.",
    ],
  },
  keep: "Ponechat",
  confirm: "Smazat natrvalo",
  done: "Váš profil je smazaný. Teď jste nový host.",
  doneForUser: "Váš profil je smazaný. Teď jste tu jako host.",
};

export const RATINGS = {
  title: "Ratingy",
  none: "Zatím žádné hodnocené partie.",
  howTo: "Zatím žádné hodnocené partie. Při zakládání partie zaškrtněte Na rating.",
  provisional: "prozatímní",
  untilListed: (count) =>
    `Do žebříčku se tento rating dostane nejpozději po ${counted(count, "# další partii", "# dalších partiích", "# dalších partiích")}.`,
  guestsUnlisted: "V žebříčcích tohoto serveru jsou jen hráči přihlášení na jeho webu.",
  uncounted: {
    unplayed: "Partie se do ratingu nepočítá, protože ne každý udělal tah.",
    aborted: "Partie se do ratingu nepočítá, protože byla zrušena.",
    quick_resignation: "Mezi hosty nezíská vítěz za tak brzy vzdanou partii žádné body do ratingu.",
    daily_limit: "Partie se do ratingu nepočítá: stejným dvěma hostům se jich počítá jen 30 denně.",
  },
  teamSeats: (seats) => `místa ${seats}`,
  against: (team, other) => `${team} proti ${other}`,
  games: (count) => counted(count, "# partie", "# partie", "# partií"),
  changed: (rating, change) => `Rating ${rating}, ${change}`,
  unchanged: (rating) => `Rating ${rating}, beze změny`,
  chart: (count, from, to) =>
    `Za ${counted(count, "# partii", "# partie", "# partií")} z ${from} na ${to}`,
};

export const LEADERBOARD = {
  title: "Žebříček",
  game: "Hra",
  rank: "Poř.",
  name: "Jméno",
  rating: "Rating",
  games: "Partie",
  loading: "Načítání…",
  empty: "V žebříčku této hry zatím nikdo není.",
  how: "Hráč se do žebříčku dostane po 20 hodnocených partiích, nebo dřív, když se jeho rating ustálí. Pokud se sem přihlašuje přes jiný web, hosté v žebříčku nejsou.",
};

// server/web/text/entrant.js

export const AUTO_JOIN = {
  awaited: (name) => `Čeká na vás ${name}`,
  paired: (name) => `Váš soupeř: ${name}`,
  waits: (wait) => `Partie počká ještě ${wait}.`,
  yourMove: "Jste na tahu",
  playing: (name) => `Hraje s vámi ${name}`,
  returnWithin: (wait) => `Na návrat máte ${wait}.`,
  elsewhere: (name) => ({ title: `Hraje s vámi ${name}`, detail: "Partie je otevřená jinde." }),
  go: "Hrát",
  needed: "Čeká na vás turnajová partie.",
  leavingOtherGame: {
    title: "Odejít z této partie k turnajové?",
    detail: "Tato partie poběží dál bez vás a můžete ji mezitím prohrát.",
    confirm: "K turnajové",
    cancel: "Hrát dál",
  },
};

export const TOURNAMENT_ROOM = {
  deadline:
    "Pokud soupeř do té doby nepřijde, vyhráváte kontumačně. Pokud přišel a zase odešel, partie začne.",
  mayLeave: "Zatím se můžete podívat na pořadí. Stránka vás vrátí zpět.",
  resigningEarly:
    "Nemáte dokončený žádný tah, takže se partie počítá jako zmeškaná. Po dvou za sebou v turnaji končíte.",
  resigning: "Bod získá soupeř. V turnaji zůstáváte.",
  dropped: "Turnaj byl ukončen, takže se tato partie do pořadí už nepočítá.",
  closed: "Místnost této partie byla zavřena.",
  scored: (score) => `Pořadatel určil výsledek ${score}.`,
  awarded: (name) => `Z rozhodnutí pořadatele získává bod ${name}.`,
  returning: (wait) => `Návrat k pořadí za ${wait}.`,
  stay: "Zůstat",
};

export const OUTCOME = {
  won: (name) => `Výhra (soupeř:\u00a0${name})`,
  lost: (name) => `Prohra (soupeř:\u00a0${name})`,
  drew: (name) => `Remíza (soupeř:\u00a0${name})`,
  neitherScored: (name) => `Bod nezískáváte vy ani ${name}`,
  corrected: "Tento výsledek určil pořadatel.",
  wonByForfeit: "Vyhráváte kontumačně",
  removed: (name) => `Vyřazení z turnaje: ${name}.`,
  withdrew: (name) => `${name} odstupuje z turnaje.`,
  absent: (name) => `${name} k partii nenastupuje.`,
  missed: (name) => `Zmeškaná partie (soupeř:\u00a0${name})`,
  lastChance: "Pokud zmeškáte i další, v turnaji končíte.",
  closed: (name) => ({
    title: `Vaše partie (soupeř:\u00a0${name}) byla zavřena`,
    detail: "Nikdo z vás neboduje, pokud výsledek neurčí pořadatel.",
  }),
  annulled: (name) => ({
    title: `Vaše partie (soupeř:\u00a0${name}) se nikomu nepočítá`,
    detail: "Jeden z vás odešel dřív, než odehrál polovinu svých partií.",
  }),
};

export const NEWS = {
  of: (tournament, news) => `${tournament}: ${news}`,
  sentence: (heading) => `${heading}.`,
  begun: (number) => `Začalo ${number}. kolo.`,
  bye: (number) => `Začalo ${number}. kolo a vy máte volno.`,
  startsAt: (time) => `Nový začátek turnaje: ${time}.`,
  noStartTime: "Turnaj teď začne na pokyn pořadatele.",
  paused: "Turnaj je pozastavený. Partie se dohrají, ale nové kolo nezačne.",
  resumed: "Turnaj zase pokračuje.",
  corrected: (round, result) => `Pořadatel opravil váš výsledek ${round}. kola. ${result}.`,
  stopped: (result) => `Pořadatel zastavil vaši partii a určil výsledek. ${result}.`,
  annulled: (round) =>
    `Jeden hráč odešel předčasně, takže se vaše partie ${round}. kola nikomu nepočítá.`,
  renamed: (name) => `V turnaji se teď jmenujete ${name}.`,
  dropped: "Už nejste na startovní listině turnaje.",
  removed: "Z turnaje vás vyřadili.",
  absent: "Po dvou zmeškaných partiích za sebou v turnaji končíte.",
  finished: "Turnaj skončil.",
};

export const ENTRY = {
  title: "Vaše účast",
  enter: "Přihlásit se",
  unnamed: "Zadejte jméno, ať ostatní vědí, kdo jste.",
  taken: "Pod tímto jménem se už někdo přihlásil. Přidejte si písmeno nebo dvě.",
  again: "Přihlásit se znovu",
  withdraw: "Odstoupit",
  go: "K vaší partii",
  invited: { title: "Zahrajte si v turnaji" },
  late: {
    title: "Ještě se můžete přihlásit",
    detail: "Nastoupíte od příštího losování, bez bodů za zmeškaná kola.",
  },
  closed: { title: "Přihlášky jsou uzavřené", detail: "Všechny partie ale můžete sledovat." },
  entered: (name) => `Jste v turnaji jako ${name}`,
  startsOn: (time) => `Začátek: ${time}.`,
  startsByHand: "První kolo zahájí pořadatel.",
  due: (name) => ({ title: `Hraje s vámi ${name}` }),
  bye: {
    title: "V tomto kole máte volno",
    withPoint: "Hráčů je lichý počet, takže teď nehrajete a získáváte bod.",
    withoutPoint: "Hráčů je lichý počet, takže teď nehrajete.",
  },
  unpaired: {
    title: "Hrajete od příštího losování",
    detail: "Toto kolo se losovalo před vaší přihláškou.",
  },
  keepOpen: "Nechte stránku otevřenou, k partii vás přenese sama.",
  paused: "Pořadatel turnaj pozastavil, další kolo tedy počká.",
  noMoreGames: "Další partie už nemáte. Ostatní ještě hrají.",
  correction: (round, result) => `Pořadatel určil váš výsledek ${round}. kola. ${result}.`,
  withdrawn: { title: "Z turnaje odstupujete" },
  absent: { title: "V turnaji končíte", detail: "Máte dvě zmeškané partie za sebou." },
  removed: { title: "Další kola už nehrajete", detail: "Z turnaje vás vyřadili." },
  resultsStand: "Vaše dosavadní výsledky platí.",
  resultsAnnulled: "Nemáte odehranou ani polovinu partií, takže se nikomu nepočítají.",
  placed: (rank, count, points) => `Končíte na ${rank}. místě z ${count} a máte ${points}`,
  withdrawing: { title: "Odstoupit z turnaje?", confirm: "Odstoupit" },
  costs: {
    beforeStart: "Zmizíte ze startovní listiny. Do začátku se můžete přihlásit znovu.",
    mayReturn: "Dalšího soupeře nedostanete, pokud se znovu nepřihlásíte. Vaše výsledky platí.",
    final: "Dalšího soupeře nedostanete a vrátit se nepůjde. Vaše výsledky platí.",
    forfeits: "Zbylé partie prohrajete kontumačně a vrátit se nepůjde. Vaše výsledky platí.",
    annuls:
      "Nemáte odehranou ani polovinu partií, takže se nebudou nikomu počítat. Vrátit se nepůjde.",
  },
};

// server/web/text/tournaments.js

// Messages take these in the nominative or the accusative.
export const POINTS = {
  whole: (count) => counted(count, "# bod", "# body", "# bodů"),
  underOne: (score) => `${score} bodu`,
  fractional: (score) => `${score} bodu`,
};

export const SYSTEMS = { swiss: "Švýcarský systém", "round-robin": "Každý s každým" };

export const NEW_TOURNAMENT = {
  intro: "Dostanete odkaz ke sdílení. Hráči se přihlásí jménem a kola poběží sama.",
  following: (name) => ({
    title: "Turnaj na příští týden",
    intro: `Naváže na turnaj „${name}“ v sérii, která má jeden odkaz a tabulku za celou sezonu.`,
  }),
  example: "Páteční klubový turnaj",
  create: "Vytvořit turnaj",
  unnamed: "Zadejte název turnaje.",
  pastStart: "Tento čas už minul. Zvolte pozdější, nebo ho vymažte.",
  partialStart: "Zadejte datum i čas, nebo obojí vymažte.",
  clearStart: "Vymazat čas začátku",
  unscheduled: "Bez něj turnaj zahájíte vy, až se všichni přihlásí.",
  scheduled: (zone) => `V tu dobu začne sám. Vaše časové pásmo je ${zone}.`,
  fields: {
    title: "Název turnaje",
    startsAt: "Začátek (nepovinné)",
    game: "Hra",
    system: "Systém",
    rounds: "Počet kol",
    games: "Partií na dvojici",
    wait: "Čekací doba",
    pause: "Přestávka",
    isRated: "Na rating",
    isPublic: "Ukázat na úvodní stránce",
  },
  games: { 1: "Jedna", 2: "Dvě, každý jednou začíná" },
  systems: {
    swiss:
      "V každém kole se potkají hráči s podobným počtem bodů. Hrát jich může až 256 a mohou se přidat i později.",
    "round-robin":
      "Každý se utká se všemi. Hráčů může být až 64 a musí se přihlásit před začátkem.",
  },
};

export const TOURNAMENT = {
  missing: {
    title: "Takový turnaj neexistuje",
    detail: "V odkazu může být překlep, nebo není celý.",
  },
  failed: "Turnaj nejde otevřít",
  rounds: (count) => counted(count, "# kolo", "# kola", "# kol"),
  endedEarly: (played, count) => `Ukončen po ${played}. kole z ${count}`,
  twoGames: "dvě partie na dvojici",
  open: "Přihlášky jsou otevřené",
  startsOn: (date) => `Začátek: ${date}`,
  startsIn: (time, wait) => `Začátek: ${time}, za ${wait}`,
  tooFew: "Začne, až se přihlásí dva hráči",
  pausedIn: (number, count) => `Kolo ${number} z ${count}, pak pauza`,
  pausedAfter: (number) => `Pozastaveno po ${number}. kole`,
  pausedBeforeStart: "Pozastaveno před začátkem",
  round: (number, count) => `Kolo ${number} z ${count}`,
  nextIn: (number, wait) => `${number}. kolo začne za ${wait}`,
  pairing: (number) => `Začíná ${number}. kolo…`,
  calledOff: "Ukončen bez výsledku",
  won: (name) => `Vítězí ${name}`,
  shared: (names) => `O první místo se dělí ${names}`,
  sharedByMany: (count) => `O první místo se dělí ${players(count)}`,
};

export const STANDINGS = {
  title: "Pořadí",
  players: "Hráči",
  nobody: "Zatím se nikdo nepřihlásil.",
  crossTable: "Křížová tabulka",
  rank: "Poř.",
  number: "Č.",
  name: "Jméno",
  points: "Body",
  tiebreak: "PH",
  statuses: { withdrawn: "odstoupení", absent: "odstoupení", removed: "vyřazení" },
  edit: "Upravit",
  bye: "volno",
  round: (number) => `${number}.`,
  tiebreaks: {
    swiss:
      "Pomocné hodnocení (PH) je součet bodů soupeřů (Buchholz podle pravidel FIDE). Za volno, kontumaci nebo zmeškané kolo se přičtou vlastní body hráče, nejvýš však do limitu. Soupeři, který odstoupil, se za každé další kolo počítá ½ bodu.",
    "round-robin":
      "Pomocné hodnocení (PH) je součet bodů poražených soupeřů a poloviny bodů těch, s nimiž hráč remizoval (Sonneborn-Berger).",
  },
  byRound: "U každého kola jsou získané body a drobným písmem číslo soupeře.",
  byRoundOnProjector: "U každého kola jsou získané body.",
  byOpponent: "V řádku jsou body získané proti hráči s daným číslem.",
  correction: (round, game) => `${game} (${round}.\u00a0kolo)`,
  corrected: (results) => `Opraveno pořadatelem: ${results}.`,
  otherResults: (count) =>
    counted(count, "# další výsledek", "# další výsledky", "# dalších výsledků"),
  annulled: "Pokud hráč odešel dřív, než odehrál polovinu svých partií, nikomu se nepočítají.",
  playing: (name, other) => `${name} a ${other} právě hrají`,
  result: (name, points, other) => `${name}: ${points} (soupeř:\u00a0${other})`,
};

export const RESULT_NOTES = {
  forfeit: { word: "kontumace", sign: "K", key: "K značí kontumaci." },
  corrected: { word: "opraveno", sign: "*", key: "* značí opravený výsledek." },
  annulled: { word: "nepočítá se", key: "Přeškrtnutý výsledek se nepočítá." },
};

export const ROUND = {
  title: (number) => `${number}. kolo`,
  previous: "Předchozí kolo",
  next: "Další kolo",
  games: "Partie",
  watch: "Sledovat",
  replay: "Záznam",
  unplayed: "Nehráno",
  versus: "vs.",
  bye: (name) => `${name} má volno.`,
};

export const ORGANISER = {
  title: "Tento turnaj pořádáte",
  more: "Více",
  start: "Zahájit 1. kolo",
  startingEarly: {
    title: "Zahájit dřív, než je v plánu?",
    detail: "Kdo se přihlásil, ale ještě tu není, může zmeškat první partii.",
    confirm: "Zahájit teď",
  },
  tooFew: "Začít může, až se přihlásí dva hráči.",
  ready: (field, rounds) => `${field}, tedy ${rounds}.`,
  startsByItself: "Začne sám.",
  running: "Kola na sebe navazují sama.",
  lastRound: "Toto je poslední kolo.",
  paused: {
    open: "Nezačne, dokud nezvolíte Pokračovat.",
    running: "Partie se dohrají, ale další kolo nezačne, dokud nezvolíte Pokračovat.",
  },
  finished: "Výsledky a jména můžete stále opravovat.",
  pause: "Pozastavit",
  resume: "Pokračovat",
  settings: "Změnit nastavení",
  fewerRounds: "Nikdo se nepotká dvakrát, takže při malé účasti může být kol méně.",
  save: "Uložit",
  nextWeek: "Založit na příští týden",
  end: { open: "Zrušit turnaj", running: "Ukončit turnaj" },
  ending: {
    open: {
      title: "Zrušit tento turnaj?",
      detail: "Nikdo v něm hrát nebude a znovu ho zahájit nepůjde.",
      confirm: "Zrušit turnaj",
    },
    running: {
      title: "Ukončit turnaj hned?",
      detail:
        "Konečné bude pořadí po posledním dohraném kole. Rozehrané kolo se vynechá: jeho partie se dohrají a v hodnoceném turnaji se započtou do ratingu, ale body za ně nebudou. Turnaj už nepůjde obnovit.",
      confirm: "Ukončit",
    },
  },
  edit: (name) => `Přejmenovat nebo vyřadit: ${name}`,
  newName: "Jméno",
  unnamed: "Zadejte jméno hráče.",
  renaming:
    "Jméno se změní v tomto turnaji a jeho partiích a hráč ho nemůže změnit zpět. V profilu mu zůstane původní.",
  rename: "Přejmenovat",
  remove: "Vyřadit z turnaje",
  removing: {
    title: (name) => `${name}: vyřadit z turnaje?`,
    beforeStart: "Zmizí ze startovní listiny a nebude se moci znovu přihlásit.",
    afterStart: {
      swiss:
        "Už nalosované partie prohraje kontumačně a nemůže se vrátit. Jeho výsledky platí. Jméno zůstane v pořadí, kde ho můžete dál měnit.",
      "round-robin":
        "Už nalosované partie prohraje kontumačně a nemůže se vrátit. Pokud neodehrál ani polovinu partií, nikomu se nepočítají. Jméno zůstane v pořadí, kde ho můžete dál měnit.",
    },
    confirm: "Vyřadit",
  },
};

export const CORRECTION = {
  title: "Opravit výsledek",
  round: "Kolo",
  game: "Partie",
  choose: "Vyberte partii…",
  results: "Výsledek",
  wins: (name) => `Vítězí ${name}`,
  draw: "Remíza",
  neitherScores: "Nikdo neboduje",
  running: "Partie ještě neskončila. Zadáním výsledku ji oběma hráčům ihned zastavíte.",
  ended: "Změní se pořadí. Záznam partie, ratingy a už nalosovaná kola zůstanou beze změny.",
  save: "Zadat výsledek",
  stop: "Zastavit a zadat",
};

export const SERIES = {
  table: "Tabulka sezony",
  played: "Turnaje",
  event: (number) => `${number}. turnaj`,
  noResults: "Zatím nikdo nehrál.",
  earlier: "Dřívější turnaje",
  open: {
    open: "Přihlásit se nebo sledovat",
    running: "Hrát nebo sledovat",
    finished: "Zobrazit výsledky",
  },
  share: "Sdílet sérii",
  oneLink: "Tento odkaz se nemění a vede vždy na nejnovější turnaj.",
  link: "Odkaz na sérii",
  scan: "Naskenujte a otevřete nejnovější turnaj",
};

export const SHARING = {
  invite: "Pozvat hráče",
  title: "Sdílet a stáhnout",
  link: "Odkaz na turnaj",
  scan: "Naskenujte a přihlaste se",
  scanToWatch: "Naskenujte a sledujte",
  projector: "Promítání",
  leaveProjector: "Ukončit promítání",
};

// server/web/text/admin.js

export const ADMIN = {
  title: "Moderování",
  loading: "Načítání…",
  refresh: "Obnovit",
  emptyPage: "Na této straně už nic není.",
  page: (number) => `Strana ${number}`,
  actionOn: (action, subject) => `${action}: ${subject}`,
};

export const KEY = {
  label: "Klíč API",
  where:
    "Vložte klíč API serveru. Pokud nemáte vlastní, je v souboru vedle úložiště, např. inarow.db-key. Kde přesně, uvádí log serveru.",
  kept: "Klíč si pamatuje jen tato karta.",
  submit: "Přihlásit se",
  forget: "Zapomenout klíč",
  missing: "Nejdřív vložte klíč.",
  wrong: "To není klíč tohoto serveru.",
  changed: "Server už tento klíč nepřijímá. Vložte nový.",
  none: "Tento server nemá klíč API, takže ho nikdo nemůže moderovat.",
  howToAdd:
    "Restartujte ho s tajným klíčem o nejméně 32 znacích v INAROW_API_KEY, na všech uzlech stejným, a obnovte tuto stránku. Server, který ukládá partie do souboru SQLite, si klíč vytvoří sám.",
};

export const ROOMS = {
  title: "Místnosti",
  open: "Používané místnosti",
  empty: "Žádná místnost se nepoužívá.",
  field: "Kód nebo odkaz místnosti, kterou chcete zavřít",
  invalid: "Zadejte kód nebo odkaz místnosti.",
  states: { waiting: "Čeká se", playing: "Hraje se", finished: "Dohráno" },
  public: "veřejná",
  private: "soukromá",
  watch: "Sledovat",
  close: "Zavřít",
  bot: "Bot",
  anonymous: "Bez profilu",
  offline: "offline",
  spectator: "Adresa diváka",
  addressOf: (names) => `Adresa, kterou používá: ${names}`,
  seats: players,
  addresses: (count) => counted(count, "# adresa", "# adresy", "# adres"),
  closing: (room) => ({
    title: `Zavřít místnost ${room}?`,
    detail:
      "Všichni v ní budou odpojeni a její chat i historie se natrvalo smažou. Rozehraná partie se zruší. V turnaji pak skončí 0–0, pokud výsledek neurčí pořadatel.",
    confirm: "Zavřít místnost",
    done: "Místnost je zavřená.",
    refused: { no_such_room: "Taková místnost neexistuje. Možná už je zavřená." },
  }),
};

export const PLAYER_ADMIN = {
  title: "Hráči",
  playerField: "Odkaz na profil nebo ID hráče",
  invalidPlayer: "To není odkaz na profil ani ID hráče.",
  addressField: "Adresa nebo síť",
  invalidAddress: "To není adresa ani síť, jako je 192.0.2.0/24.",
  bans: "Zákazy přístupu",
  noBans: "Nikdo nemá zakázaný přístup.",
  ban: "Zakázat",
  erase: "Smazat",
  lift: "Zrušit zákaz",
  unknown: "Toto ID nemá žádný profil, zkontrolujte ho. Jméno není ID.",
  banning: (name) => ({
    title: `${name}: zakázat přístup?`,
    detail:
      "Bude odpojen a do zrušení zákazu se nepřipojí k žádné partii. Ze svých turnajů bude vyřazen, i když zákaz zrušíte. Host se může vrátit s novým profilem, pokud nezakážete i jeho adresu.",
    confirm: "Zakázat přístup",
    done: `${name} má zakázaný přístup.`,
  }),
  banningAddress: (address) => ({
    title: `Zakázat přístup všem z adresy ${address}?`,
    detail:
      "Budou odpojeni a do zrušení zákazu se nepřipojí k žádné partii. Jednu adresu může sdílet celá škola nebo klub. Pokud je vaše, tato obrazovka bude fungovat dál.",
    confirm: "Zakázat adresu",
    done: `Adresa ${address} je zakázaná.`,
    refused: { bad_request: `Nic se nezakázalo: ${address} není adresa ani síť.` },
  }),
  lifting: (who) => ({
    title: `Zrušit zákaz: ${who}?`,
    detail: "Hrát půjde ihned, pokud tomu nebrání jiný zákaz.",
    confirm: "Zrušit zákaz",
    done: "Zákaz je zrušený.",
  }),
  erasing: (name) => ({
    title: `${name}: smazat natrvalo?`,
    detail:
      "Jeho profil, ratingy, jméno a zprávy odevšad zmizí a ostatní uvidí „Smazaný hráč“. Své partie vzdá a z turnajů odejde. Není to zákaz přístupu a nelze to vzít zpět.",
    confirm: "Smazat natrvalo",
    done: "Hráč je smazaný.",
    refused: { not_found: "Toto ID neměl žádný profil. Z místností, kde bylo, je smazané." },
  }),
};

export const TOURNAMENT_ADMIN = {
  title: "Turnaje",
  all: "Všechny turnaje",
  one: "Turnaj",
  empty: "Nejsou tu žádné turnaje.",
  field: "Odkaz nebo ID turnaje",
  invalid: "To není odkaz ani ID turnaje.",
  shortId: (id) => `ID ${id}…`,
  listed: "ve veřejném seznamu",
  unlisted: "mimo seznam",
  manage: "Spravovat",
  view: "Zobrazit",
  end: "Ukončit",
  unlist: "Odebrat ze seznamu",
  organiser: "Pořadatel",
  entrants: "Účastníci",
  noEntrants: "Nikdo se nepřihlásil.",
  statuses: { withdrawn: "odstoupení", removed: "vyřazení", absent: "neúčast" },
  remove: "Vyřadit",
  ending: (name) => ({
    title: `Ukončit turnaj „${name}“?`,
    detail:
      "Další kola se hrát nebudou a za rozehrané kolo nebudou body, jeho hodnocené partie se ale do ratingu započtou. Nelze to vzít zpět.",
    confirm: "Ukončit turnaj",
    done: "Turnaj skončil.",
    refused: { tournament_finished: "Turnaj už skončil." },
  }),
  endingListed:
    "Další kola se hrát nebudou a za rozehrané kolo nebudou body, jeho hodnocené partie se ale do ratingu započtou. Turnaj zmizí z veřejného seznamu, odkaz bude fungovat dál. Nelze to vzít zpět.",
  unlisting: (name) => ({
    title: `Odebrat turnaj „${name}“ z veřejného seznamu?`,
    detail: "Odkaz bude fungovat dál. Do seznamu už turnaj vrátit nepůjde.",
    confirm: "Odebrat",
    done: "Turnaj je odebraný ze seznamu.",
    refused: { tournament_finished: "Turnaj už v seznamu není." },
  }),
  removing: (name) => ({
    title: `${name}: vyřadit z turnaje?`,
    detail:
      "Současnou partii prohraje kontumačně a nebude se moci znovu přihlásit. Jméno zůstane v pořadí, takže je-li urážlivé, také ho změňte.",
    confirm: "Vyřadit účastníka",
    done: `${name} už v turnaji nehraje.`,
    refused: { tournament_finished: "Turnaj už skončil.", not_found: "Tento hráč už odešel." },
  }),
  removingBeforeStart: "Zmizí ze startovní listiny a nebude se moci znovu přihlásit.",
};

export const RENAMING = {
  rename: "Přejmenovat",
  title: (name) => `Přejmenovat: ${name}`,
  field: "Nové jméno",
  ofEntrant:
    "Nové jméno bude vidět v tomto turnaji a jeho partiích a hráč ho nemůže změnit zpět. V profilu mu zůstane původní.",
  ofTournament: "Nový název bude vidět všude. Pořadatel ho může znovu změnit.",
  save: "Uložit",
  blank: "Zadejte jméno.",
  done: "Jméno je změněné.",
};
