//! Random boards through every layout, their prefixes, and damaged copies of them.

use super::*;

/// A row of a grid, from the marks for a free square, a queen and a blocked square.
fn marks<'a>(board: &Board, row: u32, [free, queen, blocked]: [&'a str; 3]) -> Vec<&'a str> {
    let mark = |column: u32| match (board.is_given(row, column), board.is_blocked(row, column)) {
        (true, _) => queen,
        (_, true) => blocked,
        _ => free,
    };
    (0..board.n()).map(mark).collect()
}

fn joined(parts: impl IntoIterator<Item = impl ToString>, between: &str) -> String {
    parts.into_iter().map(|part| part.to_string()).collect::<Vec<_>>().join(between)
}

/// Each row between `before` and `after`, on a line of its own. A `@` in those is the row's label.
fn grid(board: &Board, signs: [&str; 3], [before, between, after]: [&str; 3]) -> Vec<String> {
    let row = |row: u32| {
        let line = format!("{before}{}{after}", marks(board, row, signs).join(between));
        line.replace('@', &row.to_string()).replace('^', &(board.n() - row).to_string())
    };
    (0..board.n()).map(row).collect()
}

/// Layouts that can hold any board of 3 or more.
fn grids(board: &Board) -> Vec<String> {
    let n = board.n();
    let plain = [".", "Q", "x"];
    let blank = ["", "Q", "x"];
    let lines = |signs, frame| grid(board, signs, frame).join("\n") + "\n";
    let rule = format!("+{}\n", "---+".repeat(n as usize));
    let boxed = grid(board, [" ", "♛", "#"], ["| ", " | ", " |\n"]).join(&rule);
    let squares = |squares: Vec<(u32, u32)>, first: u32| {
        joined(squares.iter().map(|it| format!("[{}, {}]", it.0 + first, it.1 + first)), ",\n")
    };
    let mut layouts = vec![
        lines(plain, ["", "", ""]),
        format!("\u{feff}{n}\r\n\r\n{}", lines(["_", "q", "*"], ["", " ", "\r"])),
        lines(["-", "Q", "X"], ["", " ", ""]),
        lines(blank, ["", ",", ""]),
        lines(blank, ["", "\t", ""]),
        format!("Puzzle 7 (hard):\n{}----------\n==========\n", lines(plain, ["", "", ""])),
        lines(blank, ["\"", "\";\"", "\""]),
        format!("{n}{}\n{}", ",".repeat(n as usize - 1), lines(blank, ["", ",", ""])),
        lines(plain, [",", ",", ",,"]) + ",,,\n",
        format!(",{}\n{}", joined(0..n, ","), lines(blank, ["@,", ",", ""])),
        format!("   {}\n{}", joined(0..n, " "), lines(plain, ["@ ", " ", ""])),
        format!("{rule}{boxed}{rule}"),
        lines(["_", "Q", "x"], ["|", "|", "|"]),
        lines([" ", "Q", "x"], ["[", "][", "]"]),
        format!("[[{}]]", grid(board, plain, ["\"", "", "\""]).join(",")),
        format!("[{}]", grid(board, [" ", "Q", "x"], ["'", "", "'"]).join(",\n ")),
        format!("array([{}], dtype='<U1')", grid(board, plain, ["['", "' '", "']"]).join("\n ")),
        format!(
            "{{\"n\": {n}, \"board\": [{}]}}",
            grid(board, blank, ["[\"", "\", \"", "\"]"]).join(", ")
        ),
        lines(plain, ["['", "', '", "']"]),
        format!(
            "language ESSENCE' 1.0\nletting n be {n} $ wide\nletting blocks = [{}]\ninit = [{}];",
            squares(board.blocked(), 1),
            squares(board.given(), 0)
        ),
    ];
    if n <= 26 {
        let files = joined((b'a'..).take(n as usize).map(char::from), " ");
        layouts
            .push(format!("  {files}\n{}  {files}\n", lines(["·", "♕", "x"], ["^ ", " ", " ^"])));
    }
    layouts
}

/// Layouts for a board of 3 or more with no blocked square.
fn grids_of_numbers(board: &Board) -> Vec<String> {
    let bits = ["0", "1", ""];
    let rows = |signs, frame, between| grid(board, signs, frame).join(between);
    vec![
        rows(bits, ["", "", ""], "\n"),
        rows(bits, ["", " ", ""], "\n"),
        format!("{}\n{}", board.n(), rows(bits, ["", "", ""], "\n")),
        rows(["", "1", ""], ["", ",", "\n"], ""),
        rows(["0.000000000000000000e+00", "1.000000000000000000e+00", ""], ["", " ", ""], "\n"),
        format!("[{}]", rows(bits, ["[", ", ", "]"], ", ")),
        format!("[{}]", rows(["0.", "1.", ""], ["[", " ", "]"], "\n ")),
        format!("[{}]", rows(["False", " True", ""], ["[", " ", "]"], "\n ")),
        format!("[{}]", rows(bits, ["", " ", ""], "; ")),
        format!("q = [| {} |];\n----------\n", rows(bits, ["", ", ", ""], "\n | ")),
        format!(",{}\n{}", joined(0..board.n(), ","), rows(bits, ["@,", ",", ""], "\n")),
    ]
}

/// Layouts for a permutation of 4 or more.
fn answers(columns: &[u32]) -> Vec<String> {
    let n = columns.len() as u32;
    let each = |write: &dyn Fn(u32, u32) -> String, between: &str| {
        joined((0..).zip(columns).map(|(row, &column)| write(row, column)), between)
    };
    let from_one = |between| each(&|_, column| (column + 1).to_string(), between);
    let mut layouts = vec![
        joined(columns, " "),
        joined(columns, "\r\n"),
        joined(columns, ",") + ",,\n,,,\n",
        format!("{n}\n{}\n", from_one(" ")),
        format!("({})", joined(columns, ", ")),
        format!("[[{}]]", joined(columns, ", ")),
        format!("[{}]", from_one(", ")),
        format!("c({})", from_one(", ")),
        format!("array([{}], dtype=int8)", joined(columns, ",\n ")),
        format!("[{}]", each(&|_, column| format!("np.int64({column})"), ", ")),
        format!("{{\"queens\": [{}]}}", joined(columns, ", ")),
        format!("q = array1d(1..{n}, [{}]);\n----------\n==========\n", from_one(", ")),
        format!("letting queens be [{}; int(1..{n})]", from_one(", ")),
        format!("[{};int(0..{})]", joined(columns, ", "), n - 1),
        format!(
            "q = array2d(1..{n},1..2,[{}]);",
            each(&|row, at| format!("{},{}", row + 1, at + 1), ",")
        ),
        format!("[{}]", each(&|row, column| format!("[{row},{column}]"), ",")),
        format!("{{{}}}", each(&|row, column| format!("({}, {})", row + 1, column + 1), ", ")),
        format!("{{{}}}", each(&|row, column| format!("\"{row}\": {column}"), ", ")),
        format!("[{}]", each(&|row, column| format!("{{\"col\": {column}, \"row\": {row}}}"), ",")),
        each(&|row, column| format!("{row},{column}"), " "),
        each(&|row, column| format!("{row} {column}"), "; "),
        each(&|row, column| format!("({row}, {column})"), "\n"),
        each(&|row, column| format!("{row} {column}"), "\n"),
        format!("row,col\n{}", each(&|row, column| format!("{row},{column}"), "\n")),
    ];
    let square = |row: u32, column: u32| format!("{}{}", char::from(b'a' + column as u8), n - row);
    if n <= 26 {
        layouts.push(each(&square, " "));
        layouts.push(each(&|row, column| format!("Q{}", square(row, column)), "\n"));
    }
    layouts.extend((n <= 9).then(|| from_one("")));
    layouts
}

/// Random boards up to `largest`, each in every layout that can hold it.
fn examples(seed: u64, boards: usize, largest: u32) -> Vec<(Board, String)> {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut examples = Vec::new();
    for _ in 0..boards {
        let n = random.u32(4..=largest);
        let mut columns: Vec<u32> = (0..n).collect();
        random.shuffle(&mut columns);
        let empty = Board::new(n).unwrap();
        let full =
            (0..).zip(&columns).fold(empty.clone(), |it, (row, &at)| it.queen(row, at).unwrap());
        let mut partial = empty;
        for _ in 0..random.u32(..2 * n) {
            partial = partial.queen(random.u32(..n), random.u32(..n)).unwrap();
        }
        let mut blocked = partial.clone();
        for _ in 0..random.u32(..2 * n) {
            blocked = blocked.clone().block(random.u32(..n), random.u32(..n)).unwrap_or(blocked);
        }
        for (board, texts) in [
            (&full, [answers(&columns), grids(&full), grids_of_numbers(&full)].concat()),
            (&partial, grids_of_numbers(&partial)),
            (&blocked, grids(&blocked)),
        ] {
            examples.extend(texts.into_iter().map(|text| (board.clone(), text)));
        }
    }
    examples
}

#[test]
fn random_boards_come_back_from_every_layout() {
    for (board, text) in [examples(1, 150, 11), examples(2, 8, 64)].concat() {
        for wanted in [Wanted::Board, Wanted::Answer] {
            let read = Reading::new(&text, wanted).and_then(|reading| reading.board());
            assert!(read.as_ref().is_ok_and(|read| *read == board), "{text}\n{:?}", read.err());
        }
    }
}

/// Brackets show that a text is whole, and so does the shape of a grid. Only a bare list of numbers, the
/// first square or row of a grid, or the first statements of a `.param` file can stand alone.
#[test]
fn a_text_that_is_cut_short_is_refused_or_is_a_board_in_its_own_right() {
    for (board, text) in examples(3, 6, 7) {
        for prefix in text.char_indices().map(|(end, _)| &text[..end]) {
            let Ok(read) = prefix.parse::<Board>() else { continue };
            let depth =
                prefix.matches(['[', '(', '{']).count() - prefix.matches([']', ')', '}']).count();
            assert_eq!(depth, 0, "{prefix}");
            let is_one_row = !prefix.trim().contains('\n');
            let is_a_bare_list = matches!(
                Reading::new(prefix, Wanted::Board).unwrap().content,
                Content::Queens { .. }
            );
            let lacks_only_its_last_cell =
                read.n() == board.n() && prefix.lines().count() >= board.n() as usize;
            assert!(
                read == board
                    || is_one_row
                    || is_a_bare_list
                    || lacks_only_its_last_cell
                    || text.contains("letting n")
                    || (text.starts_with("Puzzle") && prefix.trim().lines().count() == 2),
                "{prefix:?} of {text:?}"
            );
        }
    }
}

#[test]
fn damaged_texts_cause_no_panic_and_every_refusal_has_its_line() {
    let pieces: Vec<&str> = "[ ] ( ) { } , ; | : = \" ' $ \n \t - + . Q x 0 1 -1 99999999999999999999 1e400 é ♛ ─ a1 z99 letting n"
        .split(' ')
        .chain([" ", ""])
        .collect();
    let mut random = fastrand::Rng::with_seed(4);
    let examples = examples(5, 4, 5);
    for _ in 0..60_000 {
        let whole = if random.u8(..4) > 0 { &*random.choice(&examples).unwrap().1 } else { "" };
        let mut characters: Vec<char> = whole.chars().collect();
        for _ in 0..random.usize(1..8) {
            let from = random.usize(..=characters.len());
            let to = characters
                .len()
                .min(from + if random.u8(..8) > 0 { random.usize(..3) } else { 99 });
            characters.splice(from..to, random.choice(&pieces).unwrap().chars());
        }
        let text = String::from_iter(characters);
        let wanted = if random.bool() { Wanted::Board } else { Wanted::Answer };
        match Reading::new(&text, wanted).and_then(|reading| reading.board()) {
            Err(Error::Invalid(why)) => {
                let is_about_it_all = why.contains("no board")
                    || why.contains("no positions")
                    || why.contains("no `n");
                assert!(why.starts_with("line ") || is_about_it_all, "{text:?}: {why}");
            }
            Err(error) => assert!(matches!(error, Error::Check(_)) && wanted == Wanted::Answer),
            Ok(_) => {}
        }
    }
}

/// A reader that took quadratic time on these would need many minutes.
#[test]
fn a_long_text_of_anything_is_read_or_refused() {
    let diagonals = format!("n = 64\ndiags = [{}]", "[63, 1],".repeat(1 << 17));
    assert_eq!(diagonals.parse::<Board>().unwrap().blocked().len(), 64);
    for piece in [
        "[", "[]", "[1,", "a(", "1:", "1 ", "1\n", "1,2 ", ",", ",\n", "Q\n", "|", "n=1 ", "$\n",
        "'", "+-\n", "[Q][Q]\n",
    ] {
        for start in ["", "n = 4\ninit = ", "["] {
            let text = start.to_owned() + &piece.repeat((1 << 18) / piece.len());
            let is_valid = start.starts_with('n')
                && piece.starts_with(['1', '['])
                && !piece.contains(['[', ':']);
            assert_eq!(text.parse::<Board>().is_ok(), is_valid, "{start}{piece}");
        }
    }
}

#[test]
fn two_readings_and_ragged_texts_are_refused() {
    for (text, words) in [
        ("[[0, 0], [1, 1]]", "either a grid"),
        ("[[0, 0]]", "either one square"),
        ("0 1 0 0 0 0 0 1 1 0 0 0 0 0 1 0", "either columns"),
        (".,,Q\n,,\n.,,.", "either free squares or padding"),
        ("    \n  Q \n    ", "line 1: spaces cannot"),
        (",,,\n,Q,,\n,,,", "line 3: the board ends after 3 rows"),
        (",1,,", "only one row"),
        ("[1, 3,, 2]", "missing"),
        ("[1, 3, 0, 2", "cut short"),
        ("[1, 3, 0, 2)", "do not match"),
        ("1, 3, 0, 2]", "never opened"),
        ("[0 1 2 ... 997 998 999]", "\"...\" is no column"),
        ("[[0, 2],\n[1],\n[2, 1]]", "line 2: the row has 1 number"),
        ("[[0, 1], 2]", "ragged"),
        ("[[3, 3], [4, 1]]", "off a board of 2"),
        ("[[0, 1], [0, 1], [2, 2]]", "twice"),
        ("[[1, 3, 0, 2], [2, 0, 3, 1]]", "one solution"),
        ("[[\".Q\", \"..\"], [\"..\", \".Q\"]]", "no mark"),
        ("5\n1 3 0 2", "N is given as"),
        ("6 2 4 6 1 3 5", "either the columns of 7 rows, or N = 6"),
        ("6 0 4 0 0 0 0", "either the columns of 7 rows, or N = 6"),
        ("q = array2d(1..3,1..2,[1,2,2,4,3,1,4,3]);", "ranges do not fit"),
        ("#####\n#.Q.#\n#...#\n#...#\n#####", "either a board of 3 in a border"),
        (",,\n,Q,\n,,\n,,", "line 4: a board that is 3 wide"),
        ("1Q2/3Q/Q3/2Q1 w - - 0 1", "FEN"),
        ("0    1\n1    3\n2    0\n3    2\ndtype: int64", "line 5: this is a pandas Series"),
        ("letting n = 12\nletting init = [[3,3],[7,1", "line 2: a bracket is never closed"),
        ("letting n = 12\nletting init =\n", "line 2: the text is cut short"),
        ("n = 8\ninit = [[1, 2, 3], [4]]", "line 2: init is ragged"),
        ("n = 2\nblokcs = [[1, 1], [2, 2]]", "line 2: \"blokcs\" is out of place"),
    ] {
        let refusal = text.parse::<Board>().map(drop).unwrap_err().to_string();
        assert!(refusal.contains(words), "{text}: {refusal}");
    }
}

#[test]
fn what_settles_a_second_reading_is_heeded() {
    let queens =
        |text: &str| text.parse::<Board>().map(|board| (board.n(), board.given().len())).unwrap();
    assert_eq!(queens("7\n6 2 4 6 1 3 5"), (7, 7));
    assert_eq!(queens("{\"n\": 7, \"queens\": [6, 2, 4, 6, 1, 3, 5]}"), (7, 7));
    assert_eq!(queens("4 1 3 0 2"), (5, 5));
    assert_eq!(queens("N = 2\nQ.\n.."), (2, 1));
    assert_eq!(queens("q = array1d(ROWS, [2, 4, 1, 3]);"), (4, 4));
    assert!("queens: 2 3\n0 1".parse::<Board>().is_err());
    assert_eq!(queens(",Q,\n,,\n,,\n,,\n,,\n"), (3, 1));
    assert_eq!(queens(&format!("Q{}", &"----------\n".repeat(10)[1..])), (10, 1));
    let stars = ".*..\n...*\n*...\n..*.";
    assert_eq!(queens(stars), (4, 0));
    let refusal = Reading::new(stars, Wanted::Answer).unwrap_err().to_string();
    assert!(refusal.contains("either queens or blocked squares"), "{refusal}");
}
