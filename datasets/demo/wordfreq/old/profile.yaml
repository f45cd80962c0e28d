---
header:
  profile-version: 1
  binary-name:     binary
  binary-build-id: 6c92c9ae0e4ac46b64cc25c48dc331945cebfc34
  profile-flags:   [ lbr ]
  profile-origin:  branch profile reader
  profile-events:  ''
  dfs-order:       false
  hash-func:       xxh3
functions:
  - name:            _start
    fid:             1
    hash:            0x59C9B49D6CEDF039
    exec:            1
    extern:          1
    nblocks:         1
    blocks:
      - bid:             0
        insns:           12
        hash:            0x76A3FF400000
        exec:            1
        calls:           [ { off: 0x1B, fid: 0, cnt: 1 } ]
  - name:            'deregister_tm_clones/1'
    fid:             2
    hash:            0xA38C9A5C6DE7DC09
    exec:            1
    nblocks:         6
    blocks:
      - bid:             0
        insns:           4
        hash:            0xB50027A95B920000
        exec:            1
        succ:            [ { bid: 4, cnt: 0 }, { bid: 1, cnt: 0 } ]
  - name:            'register_tm_clones/1'
    fid:             3
    hash:            0xE36FC930E507810A
    exec:            1
    nblocks:         6
    blocks:
      - bid:             0
        insns:           9
        hash:            0xB5003794BD4B0000
        exec:            1
        succ:            [ { bid: 4, cnt: 0 }, { bid: 1, cnt: 0 } ]
  - name:            '__do_global_dtors_aux/1'
    fid:             4
    hash:            0x76AE349C9F8265AC
    exec:            1
    extern:          1
    nblocks:         7
    blocks:
      - bid:             0
        insns:           3
        hash:            0x9100FBA1B7B80000
        exec:            1
        succ:            [ { bid: 5, cnt: 0 }, { bid: 1, cnt: 1 } ]
      - bid:             1
        insns:           4
        hash:            0xBE8283E03A19000D
        succ:            [ { bid: 3, cnt: 0 }, { bid: 2, cnt: 1 } ]
      - bid:             2
        insns:           2
        hash:            0xFA5C8E21F2CA001B
        calls:           [ { off: 0x7, fid: 22, cnt: 1 } ]
        succ:            [ { bid: 3, cnt: 1 } ]
      - bid:             3
        insns:           4
        hash:            0x203BCB34690027
        calls:           [ { off: 0x0, fid: 2, cnt: 1 } ]
  - name:            'frame_dummy/1'
    fid:             5
    hash:            0x1E6F033946760F9E
    exec:            1
    extern:          1
    nblocks:         2
    blocks:
      - bid:             0
        insns:           2
        hash:            0x10789E320000
        exec:            1
        calls:           [ { off: 0x4, fid: 3, cnt: 1 } ]
  - name:            '_ZN71_$LT$wordfreq..filter..NoDigits$u20$as$u20$wordfreq..filter..Filter$GT$5keeps17ha261f777f3e9fce5E/1'
    fid:             7
    hash:            0x5F761EA925DFE167
    exec:            69700
    nblocks:         4
    blocks:
      - bid:             0
        insns:           2
        hash:            0x8A003FE952370000
        exec:            69700
        succ:            [ { bid: 1, cnt: 69700 } ]
      - bid:             1
        insns:           3
        hash:            0xE892019379350010
        succ:            [ { bid: 3, cnt: 63884 }, { bid: 2, cnt: 289251 } ]
      - bid:             2
        insns:           5
        hash:            0x2E8A5A67E7240018
        succ:            [ { bid: 1, cnt: 283435 }, { bid: 3, cnt: 5816 } ]
      - bid:             3
        insns:           3
        hash:            0x4F7C8064DF002A
  - name:            '_ZN72_$LT$wordfreq..filter..MinLength$u20$as$u20$wordfreq..filter..Filter$GT$5keeps17hf65437a1a2cb1d78E/1'
    fid:             8
    hash:            0x421BCA6BAFF71CD6
    exec:            80689
    nblocks:         1
    blocks:
      - bid:             0
        insns:           3
        hash:            0xDC8264DF0000
        exec:            80689
  - name:            '_ZN8wordfreq10count_line17hd8fb42bf8ecb4068E/1'
    fid:             9
    hash:            0x3282A9C7564AE7CD
    exec:            5000
    nblocks:         18
    blocks:
      - bid:             0
        insns:           15
        hash:            0x73007BB6D4AB0000
        exec:            5000
        succ:            [ { bid: 4, cnt: 5000 } ]
      - bid:             2
        insns:           9
        hash:            0x4F6ECD2C02C80030
        calls:           [ { off: 0x6, fid: 16, cnt: 63884 }, { off: 0x12, fid: 15, cnt: 63884 }, { off: 0x1F, fid: 14, cnt: 63884 } ]
        succ:            [ { bid: 3, cnt: 63884 } ]
      - bid:             3
        insns:           3
        hash:            0x4CEFB02608BB0054
        succ:            [ { bid: 17, cnt: 5000 }, { bid: 4, cnt: 75689 } ]
      - bid:             4
        insns:           2
        hash:            0x8EAA79EC17410062
        succ:            [ { bid: 13, cnt: 5000 }, { bid: 5, cnt: 75689 } ]
      - bid:             5
        insns:           2
        hash:            0xB9737B2552370067
        succ:            [ { bid: 6, cnt: 75689 } ]
      - bid:             6
        insns:           3
        hash:            0x123DB2F552BD0070
        succ:            [ { bid: 11, cnt: 67346 }, { bid: 7, cnt: 321031 } ]
      - bid:             7
        insns:           2
        hash:            0xCAB9B4BA8B7E007B
        succ:            [ { bid: 11, cnt: 8343 }, { bid: 8, cnt: 312688 } ]
      - bid:             8
        insns:           3
        hash:            0x5397993D5B810080
        succ:            [ { bid: 6, cnt: 312688 }, { bid: 9, cnt: 0 } ]
      - bid:             11
        insns:           6
        hash:            0x8CFF1712749B00A0
        succ:            [ { bid: 14, cnt: 75689 } ]
      - bid:             13
        insns:           5
        hash:            0x8C6E49FBD5E300C0
        succ:            [ { bid: 14, cnt: 5000 } ]
      - bid:             14
        insns:           3
        hash:            0x739A50507CDE00CE
        succ:            [ { bid: 15, cnt: 80689 } ]
      - bid:             15
        insns:           2
        hash:            0x3F07AD55174100E0
        succ:            [ { bid: 2, cnt: 63884 }, { bid: 16, cnt: 150389 } ]
      - bid:             16
        insns:           11
        hash:            0x6873FDE49D3C00E9
        calls:           [ { off: 0x11, fid: 7, cnt: 69700 }, { off: 0x11, fid: 8, cnt: 80689 } ]
        succ:            [ { bid: 15, cnt: 133584 }, { bid: 3, cnt: 16805 } ]
      - bid:             17
        insns:           8
        hash:            0x4F83D4BDEE010D
  - name:            '_ZN8wordfreq4text11next_random17he2189a1b07ed6ac7E/1'
    fid:             10
    hash:            0x9A01E9C7EE4CEF6F
    exec:            156378
    nblocks:         1
    blocks:
      - bid:             0
        insns:           5
        hash:            0xB5E3080A0000
        exec:            156378
  - name:            '_ZN8wordfreq4text9fill_line17hb1bdf5ba52bbe677E/1'
    fid:             11
    hash:            0xDE33ACB000804524
    exec:            5000
    nblocks:         5
    blocks:
      - bid:             0
        insns:           24
        hash:            0x53006D9581200000
        exec:            5000
        calls:           [ { off: 0x14, fid: 10, cnt: 5000 } ]
        succ:            [ { bid: 1, cnt: 5000 } ]
      - bid:             1
        insns:           2
        hash:            0xD4AA30A9375F0050
        succ:            [ { bid: 4, cnt: 0 }, { bid: 2, cnt: 75689 } ]
      - bid:             2
        insns:           31
        hash:            0x8353EA2AF4A20059
        calls:           [ { off: 0xA, fid: 0, cnt: 75689 }, { off: 0x13, fid: 10, cnt: 75689 }, { off: 0x44, fid: 10, cnt: 75689 } ]
        succ:            [ { bid: 1, cnt: 70689 }, { bid: 3, cnt: 5000 } ]
      - bid:             3
        insns:           9
        hash:            0x2CDECBAB9900CE
  - name:            '_ZN8wordfreq5tally16Counter$LT$_$GT$11most_common17h2ec12499a148a0c8E/1'
    fid:             12
    hash:            0x259277F54CA67160
    exec:            1
    nblocks:         1
    blocks:
      - bid:             0
        insns:           32
        hash:            0xB3C8E5730000
        exec:            1
  - name:            '_ZN8wordfreq5tally16Counter$LT$_$GT$11most_common17hbc7c3330dc109775E/1'
    fid:             13
    hash:            0x8C6D2F98756113BA
    exec:            1
    nblocks:         1
    blocks:
      - bid:             0
        insns:           47
        hash:            0xD56DE5730000
        exec:            1
  - name:            '_ZN8wordfreq5tally16Counter$LT$_$GT$3add17h14a60a86018f0c43E/1'
    fid:             14
    hash:            0x250C6D63A1400E68
    exec:            63884
    nblocks:         8
    blocks:
      - bid:             0
        insns:           12
        hash:            0xC30081D4A0BD0000
        exec:            63884
        succ:            [ { bid: 6, cnt: 6 }, { bid: 1, cnt: 63878 } ]
      - bid:             1
        insns:           1
        hash:            0x971719EF94C20025
        succ:            [ { bid: 2, cnt: 63878 } ]
      - bid:             2
        insns:           2
        hash:            0x8B6DC9E98B7E0030
        succ:            [ { bid: 5, cnt: 63878 }, { bid: 3, cnt: 0 } ]
      - bid:             5
        insns:           2
        hash:            0xB5EC8E3F580A0055
        succ:            [ { bid: 7, cnt: 63878 } ]
      - bid:             6
        insns:           1
        hash:            0xB517C0A65FC00059
        succ:            [ { bid: 7, cnt: 6 } ]
      - bid:             7
        insns:           3
        hash:            0x620E63D948005E
  - name:            '_ZN8wordfreq5tally16Counter$LT$_$GT$3add17hca10f307a2a9b3a9E/1'
    fid:             15
    hash:            0xA0060D03C05F9177
    exec:            63884
    nblocks:         8
    blocks:
      - bid:             0
        insns:           6
        hash:            0xC300D8103DDF0000
        exec:            63884
        succ:            [ { bid: 6, cnt: 6 }, { bid: 1, cnt: 63878 } ]
      - bid:             1
        insns:           1
        hash:            0x975B19EF94C20011
        succ:            [ { bid: 2, cnt: 63878 } ]
      - bid:             2
        insns:           2
        hash:            0xFD8C9E98B7E0020
        succ:            [ { bid: 5, cnt: 63874 }, { bid: 3, cnt: 40525 } ]
      - bid:             3
        insns:           6
        hash:            0xEC970DA879710024
        succ:            [ { bid: 2, cnt: 40521 }, { bid: 4, cnt: 4 } ]
      - bid:             4
        insns:           1
        hash:            0xA3D7188052370035
        succ:            [ { bid: 5, cnt: 4 } ]
      - bid:             5
        insns:           2
        hash:            0xB5EC8E3F580A0037
        succ:            [ { bid: 7, cnt: 63878 } ]
      - bid:             6
        insns:           1
        hash:            0xB55BC0A65FC0003B
        succ:            [ { bid: 7, cnt: 6 } ]
      - bid:             7
        insns:           3
        hash:            0x620E63D9480040
  - name:            '_ZN8wordfreq5tally9hash_word17h7d209934ca5248cbE/1'
    fid:             16
    hash:            0xA6499796AE44252F
    exec:            63884
    nblocks:         9
    blocks:
      - bid:             0
        insns:           2
        hash:            0x4000C49717410000
        exec:            63884
        succ:            [ { bid: 3, cnt: 0 }, { bid: 1, cnt: 63884 } ]
      - bid:             1
        insns:           2
        hash:            0x35730C6C375F0005
        succ:            [ { bid: 4, cnt: 63884 }, { bid: 2, cnt: 0 } ]
      - bid:             4
        insns:           5
        hash:            0xF153F0EDEA0E001A
        succ:            [ { bid: 5, cnt: 63884 } ]
      - bid:             5
        insns:           21
        hash:            0xBE3CF6D5046E0030
        succ:            [ { bid: 5, cnt: 57608 }, { bid: 6, cnt: 63884 } ]
      - bid:             6
        insns:           2
        hash:            0xAFF133020F480086
        succ:            [ { bid: 8, cnt: 23433 }, { bid: 7, cnt: 40451 } ]
      - bid:             7
        insns:           9
        hash:            0x8BCAA145069F008C
        succ:            [ { bid: 8, cnt: 40451 } ]
      - bid:             8
        insns:           1
        hash:            0x7A16F5F3AF00A9
  - name:            main
    fid:             17
    hash:            0x799AB5EC21A983AF
    exec:            1
    extern:          1
    nblocks:         6
    blocks:
      - bid:             0
        insns:           39
        hash:            0x19009BB2AA0A0000
        exec:            1
        succ:            [ { bid: 4, cnt: 0 }, { bid: 1, cnt: 1 } ]
      - bid:             1
        insns:           4
        hash:            0x4E0DB47C1B5000DE
        succ:            [ { bid: 2, cnt: 1 } ]
      - bid:             2
        insns:           5
        hash:            0x36F334094EB90100
        calls:           [ { off: 0x8, fid: 11, cnt: 5000 } ]
        succ:            [ { bid: 5, cnt: 0 }, { bid: 3, cnt: 5000 } ]
      - bid:             3
        insns:           9
        hash:            0x2B4ED9C7BF630113
        calls:           [ { off: 0x12, fid: 9, cnt: 5000 } ]
        succ:            [ { bid: 2, cnt: 4999 }, { bid: 4, cnt: 1 } ]
      - bid:             4
        insns:           19
        hash:            0x9C75CB1677012F
        calls:           [ { off: 0x5, fid: 13, cnt: 1 }, { off: 0x14, fid: 12, cnt: 1 }, { off: 0x26, fid: 0, cnt: 1 } ]
  - name:            '_init/1'
    fid:             20
    hash:            0xA4597C63995DE6B7
    exec:            1
    extern:          1
    nblocks:         3
    blocks:
      - bid:             0
        insns:           4
        hash:            0xFB00AD1849530000
        exec:            1
        succ:            [ { bid: 2, cnt: 1 }, { bid: 1, cnt: 0 } ]
      - bid:             2
        insns:           2
        hash:            0x27E309B7820012
  - name:            '_fini/1'
    fid:             21
    hash:            0x102897F13B3D1D18
    exec:            1
    extern:          1
    nblocks:         1
    blocks:
      - bid:             0
        insns:           3
        hash:            0x9E4A4B800000
        exec:            1
...
