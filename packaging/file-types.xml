<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="text/x-easy68k">
    <comment>EASy68K source</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.x68"/>
  </mime-type>
  <mime-type type="text/x-easy68k-srecords">
    <comment>EASy68K program</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.s68"/>
  </mime-type>
  <mime-type type="application/x-c64-program">
    <comment>Commodore 64 program</comment>
    <glob pattern="*.prg"/>
  </mime-type>
  <mime-type type="application/x-c64-disk">
    <comment>Commodore 64 disk image</comment>
    <glob pattern="*.d64"/>
  </mime-type>
  <mime-type type="application/x-c64-cartridge">
    <comment>Commodore 64 cartridge</comment>
    <magic><match type="string" offset="0" value="C64 CARTRIDGE"/></magic>
    <glob pattern="*.crt" weight="40"/>
  </mime-type>
</mime-info>
