apiVersion: example.com/v1
kind: Sample
metadata:
  name: values
spec:
  integers: [0755, 0o17, 0O17, 098, 0x2a, 0b101, -0b101, 0b-1, 2_500, +7, -0, 00, 9223372036854775807]
  huge: [9223372036854775808, 18446744073709551616, -9223372036854775809, 0xFFFFFFFFFFFFFFFF, 0x1FFFFFFFFFFFFFFFF]
  floats: [2.0, 2., .25, +.25, 0.1, 4e2, 1e20, 1e21, 2e23, 1e-6, 1e-7, 5e-324, -0.0, 0.30000000000000004]
  almostNumbers: [1e400, 1e, 0x, ._5, 0x1p3, 10:20, 2031-05-06, 2031-05-06T07:08:09Z, 2.0.1, 250m, +]
  words: [y, N, Yes, NO, On, off, tRue, NULL, nULL, ~, <<, =, inf, .infinity]
  tagged: [!!str 010, !!float 3, !!int "4", !!bool "on", !!null "", !!timestamp 2031-05-06, ! 5, !mine 6]
  binary: [!!binary aGVsbG8=, !!binary /+KCYQ==]
  keys: {yes: a, 010: b, 2.50: c, 1e6: d, .inf: e, 3.14159265358979: f, 0.00001: g, 2031-05-06: h, "<<": i}
  twice: {a: 1, a: 2}
  addresses: [fd00::, a:1, http://example.com/x]
  escapes: "\x41\u00e9\U0001F680\N\_\L\P\e\0\ /\'\\'\""
  apostrophes: 'it''s \'
  small: &small {cpu: 1, memory: 1}
  large: &large {cpu: 8, disk: 8}
  copy: *small
  overridden: {<<: *small, cpu: 2}
  overriding: {cpu: 2, <<: *small}
  several: {<<: [*small, *large]}
  summary: Pod {{ $labels.pod }} is down
  quoted: "{{ $value }}"
  literal: |
    {{ range .Alerts }}
    ---
  folded: >-
    one
    two

    three
  kept: |+
    text

