//! `trap15 lsp`, through pipes.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

use crate::Folder;

const TRAP15: &str = env!("CARGO_BIN_EXE_trap15");
const MAIN: &str = "LIMIT EQU 9 ; *the* most\n ORG $1000\nstart BSR count\n SIMHALT\n INCLUDE 'lib [1]\\count.inc'\n END start\n";
const PART: &str = "count MOVEQ #LIMIT,D0\n DC.B '😀',LIMIT\n RTS\n";
const PART_NAME: &str = "lib [1]/count.inc";

struct Client {
    folder: Folder,
    server: Child,
    output: BufReader<ChildStdout>,
}

impl Client {
    fn spawn(files: &[(&str, &str)]) -> Self {
        let folder = Folder::with(files);
        let mut server =
            folder.trap15("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let output = BufReader::new(server.stdout.take().unwrap());
        Self { folder, server, output }
    }

    fn start(files: &[(&str, &str)]) -> Self {
        Self::start_with(files, json!({}))
    }

    fn start_with(files: &[(&str, &str)], capabilities: Value) -> Self {
        let mut client = Self::spawn(files);
        let greeting = json!({ "capabilities": capabilities, "rootUri": client.uri("") });
        assert_eq!(
            client.ask("initialize", greeting).unwrap()["capabilities"]["hoverProvider"],
            true
        );
        client.tell("initialized", json!({}));
        client
    }

    fn uri(&self, name: &str) -> String {
        let url = url::Url::from_file_path(self.folder.path(name)).unwrap();
        url.as_str().replace('[', "%5B").replace(']', "%5D")
    }

    fn send(&mut self, message: impl Into<Message>) {
        message.into().write(self.server.stdin.as_mut().unwrap()).unwrap();
    }

    fn receive<T>(&mut self, wanted: impl Fn(Message) -> Option<T>) -> T {
        std::iter::from_fn(|| Message::read(&mut self.output).unwrap()).find_map(wanted).unwrap()
    }

    fn tell(&mut self, method: &str, parameters: Value) {
        self.send(Notification::new(method.into(), parameters));
    }

    fn ask(&mut self, method: &str, parameters: Value) -> Result<Value, String> {
        self.send(Request::new(1.into(), method.into(), parameters));
        let response =
            self.receive(|it| if let Message::Response(it) = it { Some(it) } else { None });
        response.response_result.map_err(|error| error.message)
    }

    /// Sends any bytes as a message, and gives the error code of the reply.
    fn error_code(&mut self, body: &[u8]) -> Value {
        let input = self.server.stdin.as_mut().unwrap();
        write!(input, "Content-Length: {}\r\n\r\n", body.len()).unwrap();
        input.write_all(body).unwrap();
        let header: String = (&mut self.output).lines().take(2).map(Result::unwrap).collect();
        let length = header.trim_start_matches("Content-Length: ").parse().unwrap();
        let reply: Value = serde_json::from_reader((&mut self.output).take(length)).unwrap();
        reply["error"]["code"].clone()
    }

    fn open(&mut self, name: &str, text: &str) {
        self.open_uri(&self.uri(name), text);
    }

    fn open_uri(&mut self, uri: &str, text: &str) {
        let document = json!({ "uri": uri, "languageId": "asm", "version": 1, "text": text });
        self.tell("textDocument/didOpen", json!({ "textDocument": document }));
    }

    fn edit(&mut self, name: &str, range: Value, text: &str) {
        let document = json!({ "uri": self.uri(name), "version": 2 });
        let change = json!({ "textDocument": document, "contentChanges": [{ "range": range, "text": text }] });
        self.tell("textDocument/didChange", change);
    }

    fn ask_at(
        &mut self,
        method: &str,
        name: &str,
        line: u32,
        character: u32,
        new_name: &str,
    ) -> Result<Value, String> {
        let parameters = json!({
            "textDocument": { "uri": self.uri(name) },
            "position": { "line": line, "character": character },
            "context": { "includeDeclaration": false },
            "newName": new_name,
        });
        self.ask(&format!("textDocument/{method}"), parameters)
    }

    /// The next list of diagnostics for a file.
    fn diagnostics(&mut self, name: &str) -> Value {
        self.diagnostics_of_uri(&self.uri(name))
    }

    fn diagnostics_of_uri(&mut self, uri: &str) -> Value {
        self.receive(|message| match message {
            Message::Notification(it) if it.params["uri"] == uri => {
                Some(it.params["diagnostics"].clone())
            }
            _ => None,
        })
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        _ = self.server.kill();
        _ = self.server.wait();
    }
}

fn range(line: u32, start: u32, end: u32) -> Value {
    json!({ "start": { "line": line, "character": start }, "end": { "line": line, "character": end } })
}

#[test]
fn an_included_file_is_analysed_through_its_main_file() {
    let mut client = Client::start(&[("main.X68", MAIN), (PART_NAME, PART)]);
    let (main, part) = (client.uri("main.X68"), client.uri(PART_NAME));
    client.open(PART_NAME, PART);
    let mut ask = |method, new_name| client.ask_at(method, PART_NAME, 1, 12, new_name);

    assert_eq!(ask("definition", ""), Ok(json!({ "uri": main, "range": range(0, 0, 5) })));
    let hover = ask("hover", "").unwrap();
    assert_eq!(hover["range"], range(1, 11, 16));
    assert!(hover["contents"]["value"].as_str().unwrap().contains("the\\* most"), "{hover}");
    assert_eq!(ask("references", "").unwrap().as_array().unwrap().len(), 2);
    assert_eq!(ask("completion", "").unwrap()["items"][0]["label"], "LIMIT");
    assert_eq!(ask("documentSymbol", "").unwrap()[0]["name"], "count");
    assert_eq!(ask("prepareRename", ""), Ok(range(1, 11, 16)));
    let changes = &ask("rename", "MOST").unwrap()["changes"];
    assert_eq!(changes[&main], json!([{ "range": range(0, 0, 5), "newText": "MOST" }]));
    assert_eq!(changes[&part][1]["range"], range(1, 11, 16));
    assert_eq!(ask("rename", "start"), Err("there already is a symbol `start`".into()));

    client.open("main.X68", MAIN);
    assert_eq!(client.ask_at("definition", "main.X68", 4, 12, "").unwrap()["uri"], part);
}

#[test]
fn diagnostics_follow_unsaved_edits_into_other_files() {
    let main = "*=$1000\nlimit=9\n!src \"part.a\"\n";
    let mut client = Client::start(&[("main.a", main), ("part.a", " lda #limit\n")]);
    client.open("main.a", main);
    assert_eq!(client.diagnostics("main.a"), json!([]));
    client.edit("main.a", range(1, 4, 5), "ts");
    let found = client.diagnostics("part.a");
    assert_eq!((&found[0]["range"], &found[0]["severity"]), (&range(0, 6, 11), &json!(1)));
    assert_eq!(found[0]["message"], "`limit` is not defined\ndid you mean `limits`?");
    client.edit("main.a", range(1, 5, 6), "");
    assert_eq!(client.diagnostics("part.a"), json!([]));
}

#[test]
fn each_token_is_placed_from_the_one_before_in_utf_16() {
    let text = PART.replace('\n', "\r\n");
    let mut client = Client::start(&[("main.X68", MAIN), (PART_NAME, &text)]);
    client.open(PART_NAME, &text);
    let all = client.ask_at("semanticTokens/full", PART_NAME, 0, 0, "").unwrap();
    assert_eq!(all["data"].as_array().unwrap().len(), 5 * 8);
    let second_line =
        json!({ "textDocument": { "uri": client.uri(PART_NAME) }, "range": range(1, 0, 9) });
    let found = client.ask("textDocument/semanticTokens/range", second_line).unwrap();
    let (directive, string, symbol) = ([1, 1, 4, 2, 0], [0, 5, 4, 7, 0], [0, 5, 5, 5, 0]);
    assert_eq!(found["data"], json!([directive, string, symbol].concat()));
}

#[test]
fn windows_line_ends_and_a_main_file_in_utf_16_make_no_difference() {
    let part = "count MOVEQ #LIMIT,D0\r\n DC.W 'AB'\r\n\r\nlast\r\n RTS\r\n";
    let mut client = Client::start(&[(PART_NAME, part)]);
    let main = format!("\u{FEFF}{MAIN}");
    client.folder.write("main.X68", Vec::from_iter(main.encode_utf16().flat_map(u16::to_le_bytes)));
    client.open(PART_NAME, part);
    assert_eq!(client.diagnostics(PART_NAME), json!([]));
    let hover = client.ask_at("hover", PART_NAME, 0, 8, "").unwrap();
    assert!(hover["contents"]["value"].as_str().unwrap().contains("This line"), "{hover}");
}

#[test]
fn a_save_finds_the_main_file_that_has_come_to_include_a_source() {
    let part = " MOVEQ #LIMIT,D0\n END 0\n";
    let mut client = Client::start(&[("part.X68", part)]);
    client.open("part.X68", part);
    assert_ne!(client.diagnostics("part.X68"), json!([]));
    client.folder.write("main.X68", "LIMIT EQU 9\n ORG $1000\n INCLUDE 'part.X68'\n");
    client
        .tell("textDocument/didSave", json!({ "textDocument": { "uri": client.uri("main.X68") } }));
    assert_eq!(client.diagnostics("part.X68"), json!([]));
}

#[test]
fn nonsense_is_answered_and_the_server_leaves_when_told() {
    let mut client = Client::start(&[("main.X68", MAIN)]);
    assert!(client.ask("textDocument/hover", json!(7)).is_err());
    assert!(client.ask("unheard/of", json!({})).is_err());
    assert_eq!(client.ask_at("hover", "absent.X68", 0, 0, ""), Ok(Value::Null));
    client.open("main.X68", MAIN);
    client.edit("main.X68", range(900, 7, 2), " NOP");
    assert_eq!(client.ask_at("hover", "main.X68", u32::MAX, u32::MAX, ""), Ok(Value::Null));
    client.ask("shutdown", Value::Null).unwrap();
    client.tell("exit", Value::Null);
    assert!(client.server.wait().unwrap().success());
}

#[test]
fn the_lifecycle_is_enforced_and_leaving_without_a_shutdown_is_a_failure() {
    let request = |method| json!({ "jsonrpc": "2.0", "id": 1, "method": method }).to_string();
    let mut client = Client::spawn(&[]);
    let mut code = |method| client.error_code(request(method).as_bytes());
    let codes = ["shutdown", "initialize", "initialize", "shutdown", "shutdown"].map(&mut code);
    assert_eq!(json!(codes), json!([-32002, null, -32600, null, -32600]));

    let mut client = Client::start(&[]);
    client.tell("exit", Value::Null);
    assert_eq!(client.server.wait().unwrap().code(), Some(1));
}

#[test]
fn malformed_messages_are_refused_and_the_server_goes_on() {
    let mut client = Client::start(&[]);
    assert_eq!(client.error_code(b"{\"id\": 1, \"method\""), -32700);
    assert_eq!(client.error_code(b"\"\xFF\""), -32700);
    assert_eq!(client.error_code(b"[1, 2]"), -32600);
    assert_eq!(client.error_code(b"{\"id\": 2, \"method\": 7}"), -32600);
    client.server.stdin.as_mut().unwrap().write_all(b"stray line\r\n\r\nstray text").unwrap();
    client.tell("textDocument/didChange", json!([1]));
    client.tell("textDocument/didChange", json!({ "textDocument": 1, "contentChanges": 2 }));
    assert_eq!(client.ask("shutdown", Value::Null), Ok(Value::Null));
}

#[test]
fn a_uri_with_raw_brackets_and_accents_is_understood_and_keeps_its_spelling() {
    let (name, text) = ("é [1]/main.X68", "start BRA start\n BRA nowhere\n END start\n");
    let mut client = Client::start(&[(name, text)]);
    let uri = format!("{}/{name}", client.uri("").trim_end_matches('/'));
    client.open_uri(&uri, text);
    assert_eq!(client.diagnostics_of_uri(&uri)[0]["range"], range(1, 5, 12));
    let place =
        json!({ "textDocument": { "uri": uri }, "position": { "line": 0, "character": 12 } });
    assert_eq!(client.ask("textDocument/definition", place).unwrap()["uri"], uri);
}

#[test]
fn a_document_that_was_never_saved_is_checked_in_the_dialect_of_its_text() {
    let mut client = Client::start(&[("part.a", "limit = 9\n")]);
    for uri in [&*client.uri("new.asm"), "untitled:Untitled-1"] {
        client.open_uri(uri, "* = $1000\n!src \"part.a\"\n lda #limit + more\n");
        let found = client.diagnostics_of_uri(uri);
        assert_eq!((found.as_array().unwrap().len(), &found[0]["range"]), (1, &range(2, 14, 18)));
    }
}

#[test]
fn the_editor_is_asked_to_watch_files_and_its_reports_are_followed() {
    let watching =
        json!({ "workspace": { "didChangeWatchedFiles": { "dynamicRegistration": true } } });
    let mut client = Client::start_with(&[("main.X68", MAIN), (PART_NAME, PART)], watching);
    let asked = client.receive(|it| if let Message::Request(it) = it { Some(it) } else { None });
    assert_eq!(asked.method, "client/registerCapability");
    assert_eq!(asked.params["registrations"][0]["method"], "workspace/didChangeWatchedFiles");
    client.send(lsp_server::Response::new_ok(asked.id, ()));
    client.open("main.X68", MAIN);
    assert_eq!(client.diagnostics("main.X68"), json!([]));

    client.folder.write(PART_NAME, " RTS\n");
    let changes = json!({ "changes": [{ "uri": client.uri(PART_NAME), "type": 2 }] });
    client.tell("workspace/didChangeWatchedFiles", changes);
    assert_eq!(client.diagnostics("main.X68")[0]["range"], range(2, 10, 15));
}

#[test]
fn answers_fit_an_include_that_has_changed_on_disk_unreported() {
    let mut client = Client::start(&[("main.X68", MAIN), (PART_NAME, PART)]);
    let part = client.uri(PART_NAME);
    client.open("main.X68", MAIN);
    assert_eq!(client.diagnostics("main.X68"), json!([]));

    client.folder.write(PART_NAME, format!("other NOP\n{PART}"));
    let changes = &client.ask_at("rename", "main.X68", 2, 12, "tally").unwrap()["changes"];
    assert_eq!(changes[&part], json!([{ "range": range(1, 0, 5), "newText": "tally" }]));
    client.folder.write(PART_NAME, format!("\n\n{PART}"));
    let found = client.ask_at("definition", "main.X68", 2, 12, "").unwrap();
    assert_eq!(found["range"], range(2, 0, 5));
}

#[test]
#[ignore = "needs Neovim"]
fn neovim_gets_diagnostics_and_a_definition() {
    let script = r#"
        local id = vim.lsp.start_client({ cmd = { vim.env.TRAP15, "lsp" }, root_dir = vim.fn.getcwd() })
        vim.lsp.buf_attach_client(0, id)
        vim.wait(20000, function() return #vim.diagnostic.get(0) > 0 end)
        local problem = vim.diagnostic.get(0)[1]
        local at = { textDocument = { uri = vim.uri_from_bufnr(0) }, position = { line = 0, character = 14 } }
        local found = vim.lsp.buf_request_sync(0, "textDocument/definition", at, 20000)[id].result
        io.write(problem.lnum, " ", problem.message, " | ", vim.uri_to_fname(found.uri), " ", found.range.start.line)
    "#;
    let part = "count MOVEQ #LIMIT,D0\n BRA nowhere\n";
    let folder = Folder::with(&[("main.X68", MAIN), (PART_NAME, part), ("ask.lua", script)]);
    let mut neovim = Command::new("nvim");
    neovim.args(["--headless", "--clean", "-n", PART_NAME, "-c", "luafile ask.lua", "-c", "qall!"]);
    neovim.env("TRAP15", TRAP15).env("HOME", folder.path("")).current_dir(folder.path(""));
    let output = neovim.stdin(Stdio::null()).output().unwrap();
    let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(
        said.starts_with("1 ") && said.contains("nowhere") && said.contains("main.X68 0"),
        "{said}"
    );
}

#[test]
fn a_document_or_some_of_its_lines_are_formatted_and_folded() {
    let mut client = Client::start(&[]);
    client.open("a.X68", "start NOP ; é\r\n        NOP\r\n RTS\r\n");
    let document = json!({ "uri": client.uri("a.X68") });
    let first = json!({ "range": range(0, 0, 13), "newText": format!("{:32}; é", "start   NOP") });
    let last = json!({ "range": range(2, 0, 4), "newText": "        RTS" });
    let whole = client.ask("textDocument/formatting", json!({ "textDocument": document }));
    assert_eq!(whole.unwrap(), json!([first, last]));
    let part = json!({ "textDocument": document, "range": range(2, 0, 1) });
    assert_eq!(client.ask("textDocument/rangeFormatting", part).unwrap(), json!([last]));
    let folds = client.ask("textDocument/foldingRange", json!({ "textDocument": document }));
    assert_eq!(folds.unwrap(), json!([{ "startLine": 0, "endLine": 2 }]));
}

#[test]
fn a_colour_has_a_swatch_and_takes_the_nearest_to_a_picked_one() {
    let mut client = Client::start(&[]);
    client.open("a.s", " move.w #$0f00,$dff180\n rts\n");
    let colours = client.ask_at("documentColor", "a.s", 0, 0, "").unwrap();
    let red = json!({ "red": 1.0, "green": 0.0, "blue": 0.0, "alpha": 1.0 });
    assert_eq!(colours, json!([{ "range": range(0, 9, 14), "color": red }]));
    let picked = json!({
        "textDocument": { "uri": client.uri("a.s") },
        "range": range(0, 9, 14),
        "color": { "red": 0.0, "green": 0.52, "blue": 1.0, "alpha": 1.0 },
    });
    assert_eq!(client.ask("textDocument/colorPresentation", picked).unwrap()[0]["label"], "$008f");
}

#[test]
fn a_lone_carriage_return_ends_a_line() {
    let mut client = Client::start(&[]);
    client.open("a.X68", " ORG $1000\rstart NOP\r BRA start\r END start\r");
    let definition = client.ask_at("definition", "a.X68", 2, 6, "").unwrap();
    assert_eq!(definition["range"], range(1, 0, 5));
    let tokens = client.ask_at("semanticTokens/full", "a.X68", 0, 0, "").unwrap();
    assert_eq!(tokens["data"][10], 1, "the third token is on the next line");
    client.edit("a.X68", range(2, 5, 10), "finish");
    assert_eq!(client.diagnostics("a.X68")[0]["range"], range(2, 5, 11));
}

#[test]
fn a_slip_has_a_quick_fix_on_its_line() {
    let main = " ORG $1000\nstart DC.B '😀',0x10\n BRA nowhere\n END start\n";
    let mut client = Client::start(&[("main.X68", main)]);
    client.open("main.X68", main);
    let (uri, published) = (client.uri("main.X68"), client.diagnostics("main.X68"));
    let mut actions_on = |line| {
        let asked = json!({ "textDocument": { "uri": uri }, "range": range(line, 0, 0) });
        client.ask("textDocument/codeAction", asked).unwrap()
    };
    let expected = json!([{
        "title": "Change to $10",
        "kind": "quickfix",
        "isPreferred": true,
        "diagnostics": [published[1]],
        "edit": { "changes": { &uri: [{ "range": range(1, 16, 20), "newText": "$10" }] } },
    }]);
    assert_eq!([actions_on(1), actions_on(2)], [expected, json!([])]);
}
