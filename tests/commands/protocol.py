"""A client of the framing that the language server and the debug adapter share."""
import json
import queue
import subprocess
import threading


class Connection:
    def __init__(self, command, folder, environment):
        self.process = subprocess.Popen(command, cwd=folder, env=environment, stdin=subprocess.PIPE,
                                        stdout=subprocess.PIPE)
        self.arriving = queue.Queue()
        self.unclaimed = []
        threading.Thread(target=self.read, daemon=True).start()

    def read(self):
        while header := self.process.stdout.readline():
            self.process.stdout.readline()
            self.arriving.put(json.loads(self.process.stdout.read(int(header.split(b":")[1]))))
        self.arriving.put(None)

    def write(self, data):
        self.process.stdin.write(data)
        self.process.stdin.flush()

    def send(self, message):
        body = message if isinstance(message, bytes) else json.dumps(message).encode()
        self.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))

    def take(self, is_wanted):
        """The first message that it picks. The limit only ends a test that has already failed."""
        while not (found := [message for message in self.unclaimed if is_wanted(message)]):
            self.unclaimed.append(self.arriving.get(timeout=120))
            assert self.unclaimed[-1] is not None, "the server has gone"
        self.unclaimed.remove(found[0])
        return found[0]

    def close(self):
        self.process.stdin.close()
        return self.process.wait(timeout=60)


class LanguageClient(Connection):
    def __init__(self, command, folder, environment):
        super().__init__(command, folder, environment)
        self.folder = folder
        self.count = 0
        self.versions = {}
        self.ask("initialize", {"capabilities": {}})

    def reply(self, method, params):
        self.count += 1
        self.send({"jsonrpc": "2.0", "id": self.count, "method": method, "params": params})
        return self.take(lambda message: message.get("id") == self.count)

    def ask(self, method, params):
        return self.reply(method, params)["result"]

    def edit(self, name, text):
        """Opens or changes a document, and never saves it. Returns the place of a "§", which is taken out."""
        uri = (self.folder / name).as_uri()
        version = self.versions[name] = self.versions.get(name, 0) + 1
        before = text.partition("§")[0].split("\n")
        text = text.replace("§", "")
        document = {"uri": uri, "version": version}
        if version == 1:
            self.send({"method": "textDocument/didOpen", "params": {"textDocument": {**document, "text": text}}})
        else:
            self.send({"method": "textDocument/didChange",
                       "params": {"textDocument": document, "contentChanges": [{"text": text}]}})
        position = {"line": len(before) - 1, "character": len(before[-1].encode("utf-16-le")) // 2}
        return {"textDocument": {"uri": uri}, "position": position}

    def diagnostics(self, name):
        wanted = (self.folder / name).as_uri(), self.versions[name]
        published = self.take(lambda message: "params" in message and
                              (message["params"]["uri"], message["params"].get("version")) == wanted)
        return published["params"]["diagnostics"]

    def question(self, method, name, text):
        return self.ask(f"textDocument/{method}", self.edit(name, text))
