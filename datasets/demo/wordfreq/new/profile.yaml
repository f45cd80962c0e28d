---
header:
  profile-version: 1
  binary-name:     binary
  binary-build-id: 9403fc22555ecce10d3826fc1e28573ef7d08626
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
        hash:            0x117FFF400000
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
        hash:            0xB500A84A5B920000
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
        hash:            0xB50098A5BD4B0000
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
        hash:            0x91001FC8B7B80000
        exec:            1
        succ:            [ { bid: 5, cnt: 0 }, { bid: 1, cnt: 1 } ]
      - bid:             1
        insns:           4
        hash:            0xBE82332B3A19000D
        succ:            [ { bid: 3, cnt: 0 }, { bid: 2, cnt: 1 } ]
      - bid:             2
        insns:           2
        hash:            0xFA5C6DD3F2CA001B
        calls:           [ { off: 0x7, fid: 22, cnt: 1 } ]
        succ:            [ { bid: 3, cnt: 1 } ]
      - bid:             3
        insns:           4
        hash:            0x20701534690027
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
  - name:            '_ZN71_$LT$wordfreq..filter..NoDigits$u20$as$u20$wordfreq..filter..Filter$GT$5keeps17h57daf57e1018e0abE/1'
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
  - name:            '_ZN72_$LT$wordfreq..filter..MinLength$u20$as$u20$wordfreq..filter..Filter$GT$5keeps17h5c2ef70c46409bfbE/1'
    fid:             8
    hash:            0x421BCA6BAFF71CD6
    exec:            75689
    nblocks:         1
    blocks:
      - bid:             0
        insns:           3
        hash:            0xDC8264DF0000
        exec:            75689
  - name:            '_ZN73_$LT$wordfreq..filter..NotShouted$u20$as$u20$wordfreq..filter..Filter$GT$5keeps17ha787f43db5b927ffE/1'
    fid:             9
    hash:            0x5F761EA925DFE167
    exec:            63884
    nblocks:         4
    blocks:
      - bid:             0
        insns:           2
        hash:            0x8A003FE952370000
        exec:            63884
        succ:            [ { bid: 1, cnt: 63884 } ]
      - bid:             1
        insns:           3
        hash:            0xE892019379350010
        succ:            [ { bid: 3, cnt: 5694 }, { bid: 2, cnt: 92592 } ]
      - bid:             2
        insns:           5
        hash:            0x2E8A9A9FE7240018
        succ:            [ { bid: 1, cnt: 34402 }, { bid: 3, cnt: 58190 } ]
      - bid:             3
        insns:           3
        hash:            0x4F588564DF002A
  - name:            '_ZN8wordfreq10count_line17h1c0ec2908d0c6a6cE/1'
    fid:             10
    hash:            0x31AED2082BC15B9D
    exec:            5000
    nblocks:         18
    blocks:
      - bid:             0
        insns:           13
        hash:            0xDF00B8B7E48C0000
        exec:            5000
        succ:            [ { bid: 17, cnt: 0 }, { bid: 1, cnt: 5000 } ]
      - bid:             1
        insns:           4
        hash:            0xB524300D0EFF002B
        succ:            [ { bid: 2, cnt: 5000 } ]
      - bid:             2
        insns:           2
        hash:            0xB9A2351552370040
        succ:            [ { bid: 3, cnt: 75689 } ]
      - bid:             3
        insns:           3
        hash:            0xC7682A9F52BD0050
        succ:            [ { bid: 8, cnt: 67346 }, { bid: 4, cnt: 321031 } ]
      - bid:             4
        insns:           2
        hash:            0x8DB92D6F8B7E005B
        succ:            [ { bid: 8, cnt: 8343 }, { bid: 5, cnt: 312688 } ]
      - bid:             5
        insns:           5
        hash:            0x3A970D309BAA0060
        succ:            [ { bid: 3, cnt: 312688 }, { bid: 6, cnt: 0 } ]
      - bid:             8
        insns:           6
        hash:            0xC0FF7E8047CA0090
        succ:            [ { bid: 9, cnt: 75689 } ]
      - bid:             9
        insns:           4
        hash:            0xA2AC4424B8D000A9
        succ:            [ { bid: 15, cnt: 0 }, { bid: 10, cnt: 75689 } ]
      - bid:             10
        insns:           1
        hash:            0x73C0BE8694C200B8
        succ:            [ { bid: 11, cnt: 75689 } ]
      - bid:             11
        insns:           2
        hash:            0x3F1FAD55174100C0
        succ:            [ { bid: 14, cnt: 58190 }, { bid: 12, cnt: 209273 } ]
      - bid:             12
        insns:           11
        hash:            0xE7391079D3C00C5
        calls:           [ { off: 0x11, fid: 7, cnt: 69700 }, { off: 0x11, fid: 8, cnt: 75689 }, { off: 0x11, fid: 9, cnt: 63884 } ]
        succ:            [ { bid: 11, cnt: 191774 }, { bid: 15, cnt: 17499 } ]
      - bid:             14
        insns:           9
        hash:            0x5D6EE8FE02C800F0
        calls:           [ { off: 0x6, fid: 12, cnt: 58190 }, { off: 0x12, fid: 16, cnt: 58190 }, { off: 0x1F, fid: 15, cnt: 58190 } ]
        succ:            [ { bid: 15, cnt: 58190 } ]
      - bid:             15
        insns:           5
        hash:            0xB1D62B8F4CCE0114
        succ:            [ { bid: 17, cnt: 5000 }, { bid: 16, cnt: 70689 } ]
      - bid:             16
        insns:           3
        hash:            0xB55D498644A00123
        succ:            [ { bid: 2, cnt: 70689 } ]
      - bid:             17
        insns:           8
        hash:            0x8E83D4BDEE012F
  - name:            '_ZN8wordfreq4text9fill_line17h7c707fbfdfccf9e7E/1'
    fid:             11
    hash:            0x3E8DBE10EF53BCAA
    exec:            5000
    nblocks:         5
    blocks:
      - bid:             0
        insns:           25
        hash:            0x530054AEC4D30000
        exec:            5000
        succ:            [ { bid: 1, cnt: 5000 } ]
      - bid:             1
        insns:           2
        hash:            0xBBAE30A9375F0050
        succ:            [ { bid: 4, cnt: 0 }, { bid: 2, cnt: 75689 } ]
      - bid:             2
        insns:           34
        hash:            0x8153DFB0960C0059
        calls:           [ { off: 0xA, fid: 0, cnt: 75689 } ]
        succ:            [ { bid: 1, cnt: 70689 }, { bid: 3, cnt: 5000 } ]
      - bid:             3
        insns:           11
        hash:            0xB7B7A42D0200E2
  - name:            '_ZN8wordfreq5tally11fingerprint17hbbc250fe40dc2036E/1'
    fid:             12
    hash:            0xFF748A64A7255DE1
    exec:            58190
    nblocks:         7
    blocks:
      - bid:             0
        insns:           2
        hash:            0x35000C6C375F0000
        exec:            58190
        succ:            [ { bid: 2, cnt: 58190 }, { bid: 1, cnt: 0 } ]
      - bid:             2
        insns:           5
        hash:            0xF153CBC6EA0E000F
        succ:            [ { bid: 3, cnt: 58190 } ]
      - bid:             3
        insns:           21
        hash:            0xBE3CF6D5046E0030
        succ:            [ { bid: 3, cnt: 51914 }, { bid: 4, cnt: 58190 } ]
      - bid:             4
        insns:           2
        hash:            0xAFF133020F480086
        succ:            [ { bid: 6, cnt: 23433 }, { bid: 5, cnt: 34757 } ]
      - bid:             5
        insns:           9
        hash:            0x8BCAA145069F008C
        succ:            [ { bid: 6, cnt: 34757 } ]
      - bid:             6
        insns:           1
        hash:            0x7A16F5F3AF00A9
  - name:            '_ZN8wordfreq5tally16Counter$LT$_$GT$11most_common17hc2cd643acb90c987E/1'
    fid:             13
    hash:            0x259277F54CA67160
    exec:            1
    nblocks:         1
    blocks:
      - bid:             0
        insns:           32
        hash:            0xB3C8E5730000
        exec:            1
  - name:            '_ZN8wordfreq5tally16Counter$LT$_$GT$11most_common17he9372aa57f4e6641E/1'
    fid:             14
    hash:            0xFD1882DC1FACBB66
    exec:            1
    nblocks:         1
    blocks:
      - bid:             0
        insns:           95
        hash:            0xCA22E5730000
        exec:            1
  - name:            '_ZN8wordfreq5tally16Counter$LT$_$GT$6record17h55c2a0513390b5f6E/1'
    fid:             15
    hash:            0xA8E4DF2AF83AF936
    exec:            58190
    nblocks:         8
    blocks:
      - bid:             0
        insns:           12
        hash:            0xC3002AEFA0BD0000
        exec:            58190
        succ:            [ { bid: 6, cnt: 6 }, { bid: 1, cnt: 58184 } ]
      - bid:             1
        insns:           1
        hash:            0x971719EF94C20025
        succ:            [ { bid: 2, cnt: 58184 } ]
      - bid:             2
        insns:           2
        hash:            0xE6DC9E98B7E0030
        succ:            [ { bid: 5, cnt: 58184 }, { bid: 3, cnt: 0 } ]
      - bid:             5
        insns:           4
        hash:            0xB5ECD2EA33530055
        succ:            [ { bid: 7, cnt: 58184 } ]
      - bid:             6
        insns:           1
        hash:            0xB517C0A65FC00061
        succ:            [ { bid: 7, cnt: 6 } ]
      - bid:             7
        insns:           3
        hash:            0xB70E63D9480066
  - name:            '_ZN8wordfreq5tally16Counter$LT$_$GT$6record17hafb3cb74af572ee1E/1'
    fid:             16
    hash:            0x73A1F3E7EEB86416
    exec:            58190
    nblocks:         8
    blocks:
      - bid:             0
        insns:           6
        hash:            0xC30092E13DDF0000
        exec:            58190
        succ:            [ { bid: 6, cnt: 7 }, { bid: 1, cnt: 58183 } ]
      - bid:             1
        insns:           1
        hash:            0x975B19EF94C20011
        succ:            [ { bid: 2, cnt: 58183 } ]
      - bid:             2
        insns:           2
        hash:            0x1BD8C9E98B7E0020
        succ:            [ { bid: 5, cnt: 58181 }, { bid: 3, cnt: 23107 } ]
      - bid:             3
        insns:           6
        hash:            0xEC97E72579710024
        succ:            [ { bid: 2, cnt: 23105 }, { bid: 4, cnt: 2 } ]
      - bid:             4
        insns:           1
        hash:            0x3D7BBC052370035
        succ:            [ { bid: 5, cnt: 2 } ]
      - bid:             5
        insns:           4
        hash:            0xB5ECD2EA33530037
        succ:            [ { bid: 7, cnt: 58183 } ]
      - bid:             6
        insns:           1
        hash:            0xB55BC0A65FC00043
        succ:            [ { bid: 7, cnt: 7 } ]
      - bid:             7
        insns:           3
        hash:            0xB70E63D9480048
  - name:            main
    fid:             17
    hash:            0x2A94677469A56D1E
    exec:            1
    extern:          1
    nblocks:         6
    blocks:
      - bid:             0
        insns:           47
        hash:            0x1900972BAA0A0000
        exec:            1
        succ:            [ { bid: 4, cnt: 0 }, { bid: 1, cnt: 1 } ]
      - bid:             1
        insns:           3
        hash:            0x4E0D7EB11B50011E
        succ:            [ { bid: 2, cnt: 1 } ]
      - bid:             2
        insns:           5
        hash:            0x36F334094EB90130
        calls:           [ { off: 0x8, fid: 11, cnt: 5000 } ]
        succ:            [ { bid: 5, cnt: 0 }, { bid: 3, cnt: 5000 } ]
      - bid:             3
        insns:           9
        hash:            0x2B4ED9C7BF630143
        calls:           [ { off: 0x12, fid: 10, cnt: 5000 } ]
        succ:            [ { bid: 2, cnt: 4999 }, { bid: 4, cnt: 1 } ]
      - bid:             4
        insns:           19
        hash:            0x9C31901677015F
        calls:           [ { off: 0x5, fid: 14, cnt: 1 }, { off: 0x11, fid: 13, cnt: 1 }, { off: 0x23, fid: 0, cnt: 1 } ]
  - name:            '_init/1'
    fid:             20
    hash:            0xA4597C63995DE6B7
    exec:            1
    extern:          1
    nblocks:         3
    blocks:
      - bid:             0
        insns:           4
        hash:            0xFB00973649530000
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
