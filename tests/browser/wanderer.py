"""A visitor who makes random moves, and checks after each that the dashboard kept their work."""

import re
from collections import defaultdict
from urllib.parse import parse_qsl

from pages.parts.server.uploads import Locker

WIDE, NARROW = {"width": 1440, "height": 1000}, {"width": 390, "height": 800}
SELECTION = ("data", "organisms")
FOLLOWERS = {
    "first": {"second"},
    "one": {"other", "centre", "part"},
    "other": {"centre", "part"},
    "among": {"k", "k_of", "centre", "part"},
    "trace": {"node", "match"},
    "of": {"match"},
    "map": {"module"},
    "tries": {"try"},
    "tested": {"errors"},
    "trait": {"finding"},
    "trait_of": {"finding"},
}
"""The settings whose choices depend on another, and which may give way when that one changes."""
OF_ORGANISMS = {
    *("root", "first", "second", "one", "other", "ancestor", "node", "part", "match", "finding"),
    *("k", "k_of", "map", "module", "colour", "tracks", "heatmap", "trait", "trait_of", "of"),
    *("centre", "d", "d_of", "predict_of"),
    *("left", "right", "tree", "errors", "tested", "model"),
}
"""Those whose choices depend on the selection."""
SHUNNED = re.compile(r"^(KEGG|30|100|500)$")
"""The tab that would contact KEGG, and the numbers of replicates that take long."""
_READ_CONTROLS = """root => [...root.querySelectorAll('[class*=st-key-set-]')]
  .filter(box => box.checkVisibility())
  .map(box => {
    const key = [...box.classList].find(name => name.startsWith('st-key-set-'));
    const texts = query => [...box.querySelectorAll(query)].map(each => each.textContent).join();
    const kinds = {
      stTabs: () => box.querySelector('[role=tab][aria-selected=true]').textContent,
      stSlider: () => texts('[data-testid=stSliderThumbValue]'),
      stNumberInput: () => box.querySelector('input').value,
      stCheckbox: () => (box.querySelector('input').checked ? 'on' : 'off'),
      stTextInput: () => box.querySelector('input').value,
      stSelectbox: () => box.querySelector('input').value,
      stMultiSelect: () => texts('[data-tag]'),
      stButtonGroup: () => texts('[aria-checked=true]'),
    };
    const kind = Object.keys(kinds).find(id => box.matches(`[data-testid=${id}]`)
      || box.querySelector(`[data-testid=${id}]`));
    return {key, kind, shown: kinds[kind]()};
  })"""


class Wanderer:
    def __init__(self, visitor, random, links, make_genomes):
        self.visitor, self.random = visitor, random
        self.links, self.make_genomes = links, make_genomes
        self.tabs, self.moves, self.uploads = [visitor.page], [], 0
        self.labels = defaultdict(dict)
        """For a setting under a selection, what its control has shown for each value."""
        self.seen_under = defaultdict(set)
        """The selections under which a setting has had a value."""
        self.unsettled = set()
        """Followers whose leader has changed. Each may give way on a later page."""

    @property
    def page(self):
        return self.visitor.page

    @property
    def main(self):
        return self.page.get_by_test_id("stMain")

    def move(self):
        weights = {
            self.use_a_menu: 26,
            self.use_a_control: 32,
            self.turn_the_page: 20,
            self.go_back: 8,
            self.resize: 5,
            self.reload: 2,
            self.use_the_other_tab: 3,
            self.upload: 2,
            self.follow_a_link: 2,
        }
        (move,) = self.random.choices(list(weights), weights.values())
        self.make(move)

    def make(self, move):
        """A move gives the settings that should hold after it, or None for the present ones."""
        self.moves.append(move.__name__)
        before = self.visitor.settings
        expected = move()
        self.visitor.settle()
        self.check_settings(before if expected is None else expected)
        self.check_controls(self.main)
        self.check_datasets()

    def use_a_menu(self):
        if not (menus := self.main.get_by_test_id("stPopoverButton").all()):
            return None
        with self.visitor.menu(button := self.random.choice(menus)) as menu:
            self.moves[-1] += f" {button.inner_text().split()}"
            self.check_controls(menu)
            return self.change_one(menu) if self.random.random() < 0.5 else None

    def use_a_control(self):
        return self.change_one(self.main)

    def turn_the_page(self):
        others = ".st-key-navigation a:not(.st-key-current-page a)"
        link = self.random.choice(self.page.locator(others).all())
        self.moves[-1] += f" {link.inner_text()}"
        expected = self.visitor.settings
        with self.visitor.answered():
            link.click()
        return expected

    def go_back(self):
        earlier = """() => {
            const entry = navigation.entries()[navigation.currentEntry.index - 1];
            return entry?.sameDocument && entry.url !== location.href ? entry.url : null;
        }"""
        if not (address := self.page.evaluate(earlier)) or "?" not in address:
            return None
        with self.visitor.answered():
            self.page.go_back()
        return dict(parse_qsl(address.partition("?")[2]))

    def resize(self):
        self.page.set_viewport_size(WIDE if self.page.viewport_size == NARROW else NARROW)
        self.page.wait_for_timeout(600)  # a tree asks to be drawn again for its new width

    def reload(self):
        self.visitor.reload()

    def use_the_other_tab(self):
        if len(self.tabs) == 1:
            self.tabs.append(self.visitor.new_tab(self.page.url).page)
            return None
        self.tabs.reverse()
        self.visitor.page = self.tabs[-1]
        self.page.bring_to_front()
        expected = self.visitor.settings
        if not self.page.locator(".st-key-current-page").get_by_text("Data").count():
            return expected
        self.visitor.reload()  # its list is from before the other tab's uploads
        return expected

    def upload(self):
        expected = self.visitor.settings
        self.visitor.bring(self.make_genomes(self.uploads))
        self.uploads += 1
        return {k: v for k, v in expected.items() if k not in (*SELECTION, "way", "shared")}

    def follow_a_link(self):
        address = self.random.choice(self.links)
        self.visitor.open(address)
        return dict(parse_qsl(address.partition("?")[2]))

    def change_one(self, area):
        """Gives the settings as they should then be, without the one that was touched."""
        if not (controls := self.controls(area)):
            return None
        name, control = self.random.choice(sorted(controls.items()))
        self.moves[-1] += f" {name}"
        before = self.visitor.settings
        wanted = getattr(self, f"_change_{control['kind']}")(area.locator(f".{control['key']}"))
        if wanted is None:
            return None
        assert self.visitor.settings.get(name) != before.get(name), f"{name} did not change"
        if wanted and (after := self.controls(area).get(name)):
            assert wanted in after["shown"], f"{name} shows {after['shown']}, not {wanted}"
        self.unsettled |= FOLLOWERS.get(name, set())
        return {key: value for key, value in before.items() if key != name}

    def controls(self, area):
        """By setting."""
        names = {re.sub(r"[^\w-]", "-", name): name for name in self.visitor.settings}
        found = area.evaluate(_READ_CONTROLS)
        keys = (re.sub(r"^st-key-set-|-\d+$", "", control["key"]) for control in found)
        return {names.get(key, key): each for key, each in zip(keys, found, strict=True)}

    def check_settings(self, expected):
        settings = self.visitor.settings
        selection = tuple(map(settings.get, SELECTION))
        for name, value in expected.items():
            is_outdated = name in OF_ORGANISMS and self.seen_under[name, value] - {selection}
            if not is_outdated and name not in self.unsettled:
                assert settings.get(name) == value, f"{name} was {value}, is {settings.get(name)}"
        for item in settings.items():
            self.seen_under[item].add(selection)
        self.unsettled -= self.controls(self.main).keys()
        assert "The link sets" not in self.visitor.text

    def check_controls(self, area):
        settings = self.visitor.settings
        for name, control in self.controls(area).items():
            value, shown = settings.get(name, ""), control["shown"]
            complaint = f"{name} is {value!r}, and its control shows {shown!r}"
            if control["kind"] in ("stSlider", "stNumberInput"):
                assert float(shown.rstrip("%")) == float(value), complaint
            elif control["kind"] in ("stCheckbox", "stTextInput"):
                assert shown == value, complaint
            else:
                assert bool(shown) == bool(value) or name == "centre", complaint
                if name not in (
                    "centre",
                    "module",
                    "match",
                    "finding",
                ):  # labels hold results
                    labels = self.labels[name, *map(settings.get, SELECTION)]
                    assert labels.setdefault(value, shown) == shown, complaint
                    assert list(labels.values()).count(shown) == 1, complaint

    def check_datasets(self):
        (secret,) = (c["value"] for c in self.visitor.context.cookies() if c["name"] == "metaphylo")
        locker = Locker(secret)
        kept = [e for e in locker.index().datasets.values() if locker.file(e.files["data"])]
        assert len(kept) == self.uploads, "a dataset is gone"
        if self.page.locator(".st-key-current-page").get_by_text("Data").count():
            assert self.visitor.datasets == sorted(entry.name for entry in kept)

    # Each gives what the control should then show ("" for anything), or None if it left it be.

    def _click_one(self, choices):
        choices = [each for each in choices.all() if not SHUNNED.match(each.inner_text())]
        if not choices:
            return None
        label = (choice := self.random.choice(choices)).text_content()
        with self.visitor.answered():
            choice.click()
        return label

    def _change_stTabs(self, box):
        return self._click_one(box.get_by_role("tablist").first.get_by_role("tab", selected=False))

    def _change_stButtonGroup(self, box):
        return self._click_one(box.locator("[aria-checked=false]"))

    def _change_stSelectbox(self, box):
        field = box.get_by_role("combobox")
        shown = field.input_value()
        field.scroll_into_view_if_needed()
        self.page.wait_for_timeout(50)  # a list closes when the page scrolls
        field.click()
        options = self.page.get_by_role("option")
        options.first.wait_for()
        labels = [x for x in options.all_inner_texts()[:5] if x != shown and "Select all" not in x]
        if labels:
            with self.visitor.answered():
                options.get_by_text(label := self.random.choice(labels), exact=True).first.click()
        if self.page.get_by_role("listbox").count():
            self.page.keyboard.press("Escape")
        return label if labels else None

    def _change_stMultiSelect(self, box):
        if not box.locator("[data-tag]").count():
            return self._change_stSelectbox(box)
        with self.visitor.answered():
            box.locator("[data-tag] button").first.click()
        return ""

    def _change_stSlider(self, box):
        slider = box.get_by_role("slider")
        is_at_top = float(slider.input_value()) >= float(slider.get_attribute("max"))
        with self.visitor.answered():
            slider.press("ArrowLeft" if is_at_top else "ArrowRight")
        return ""

    def _change_stCheckbox(self, box):
        with self.visitor.answered():
            box.locator("label").first.click(position={"x": 8, "y": 10})
        return ""

    def _change_stNumberInput(self, box):
        return self._type(box, ("1", "2", "3"))

    def _change_stTextInput(self, box):
        return self._type(box, ("", "M00001", "M00009"))

    def _type(self, box, texts):
        field = box.locator("input")
        text = self.random.choice([text for text in texts if text != field.input_value()])
        with self.visitor.answered():
            field.fill(text)
            field.press("Enter")
        return text
